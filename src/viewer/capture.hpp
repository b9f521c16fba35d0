#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "job/options.hpp"
#include "output/recorder.hpp"
#include "viewer/messages.hpp"
#include "viewer/playback.hpp"

namespace sandreel {

/// Saves what the window shows, as pictures and as recordings. It never makes the window wait for a file.
class Capture {
 public:
  /// What has just been drawn.
  struct Shown {
    double wall;
    const Playback& playback;
    const Moment& moment;
    const Params& params;
    std::function<ColourPicture(bool whole_window)> photograph;
  };

  /// Throws Error if the file of --record cannot be written. A `smooth` window draws at the display's rate.
  Capture(const Options& options, bool smooth, Messages& messages);

  /// Both take effect with the next picture.
  void screenshot(bool whole_window) { screenshot_ = whole_window; }
  void toggle_recording(bool whole_window);

  /// Whether a picture should be drawn even if nothing has changed.
  [[nodiscard]] bool hungry(double wall) const;
  [[nodiscard]] bool recording() const { return recorder_ || wish_; }
  [[nodiscard]] bool records_controls() const { return recording() && whole_window_; }

  void take(const Shown& shown);

  /// Tells of the files that have been finished.
  void update();

  /// Waits for all files. Throws Error if the one of --record has failed.
  void finish();

  [[nodiscard]] std::optional<Status::Recording> status() const;

 private:
  enum class Wish { kAskedFile, kNewFile };

  void begin_recording(const Shown& shown, Size size);
  void record(const Shown& shown);
  void save_picture(const Shown& shown, bool whole_window);
  void tell(const Recorder::Report& report);

  const Options& options_;
  bool smooth_;
  Messages& messages_;
  std::optional<bool> screenshot_;
  std::optional<Wish> wish_;
  bool whole_window_;
  std::unique_ptr<Recorder> recorder_;
  std::vector<std::unique_ptr<Recorder>> ending_;
  std::vector<std::future<std::string>> pictures_;
  std::shared_ptr<const SoundSource> sound_;
  const Recorder* asked_recorder_ = nullptr;  ///< The one that writes the file of --record.
  bool asked_file_failed_ = false;
};

}  // namespace sandreel
