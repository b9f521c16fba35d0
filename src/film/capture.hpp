#pragma once
// Saves what the window shows, as recordings and as screenshots. The window never waits for a file.
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "film/options.hpp"
#include "film/recorder.hpp"
#include "source/transport.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// A picture that the window has just drawn.
struct DrawnPicture {
  double wall;
  double time;  ///< The media time of the particles in it.
  const Video& video;
  Transport transport;
  bool starting;  ///< Play has not begun yet.
  bool in_list;
  std::function<Params()> show;  ///< To store in a file.
  std::function<ColourPicture(bool whole_window)> read_pixels;
};

/// Starts, feeds and ends live recordings.
class Recordings {
 public:
  /// A `smooth` window draws at the display's rate.
  Recordings(const RunOptions& options, bool smooth, Messages& messages)
      : options_(options), smooth_(smooth), messages_(messages) {}

  /// For --record: begins with play, and its failure is the program's. Throws Error if `path` cannot be
  /// written.
  void record_to(const std::filesystem::path& path, bool whole_window);

  /// Stops the current recording, or begins one with the next picture.
  void toggle(bool whole_window);

  /// Whether a picture should be drawn even if nothing has changed.
  [[nodiscard]] bool needs_picture(double wall) const;
  [[nodiscard]] bool recording() const { return current_.has_value(); }
  [[nodiscard]] bool records_controls() const { return current_ && current_->whole_window; }
  void add(const DrawnPicture& shown);

  /// Reports the files that have been finished.
  void update();
  /// Stops recording. Returns whether all files are finished, so that `finish` would not wait.
  bool drain();
  /// Waits for all files. Throws Error if that of `record_to` has failed.
  void finish();

  /// Null unless a recording has had its first picture.
  [[nodiscard]] const Recorder* recorder() const { return current_ ? current_->recorder.get() : nullptr; }

 private:
  struct Recording {
    bool requested;  ///< By `record_to`.
    bool whole_window;
    std::unique_ptr<Recorder> recorder{};  ///< Null until its first picture.
  };

  [[nodiscard]] std::unique_ptr<Recorder> begin(const Recording& recording, const DrawnPicture& shown,
                                                Size size) const;
  void record(Recording& recording, const DrawnPicture& shown);
  SoundPosition sound_position(const DrawnPicture& shown);
  void stop();
  void announce(const Recorder::Report& report);

  const RunOptions& options_;
  bool smooth_;
  Messages& messages_;
  std::optional<Recording> current_;
  std::vector<Recording> ending_;
  std::shared_ptr<const SoundSource> sound_;
  std::filesystem::path requested_path_;
  std::string requested_failure_;
};

/// Saves single pictures as PNG files.
class Screenshots {
 public:
  Screenshots(std::uint64_t seed, Messages& messages) : seed_(seed), messages_(messages) {}

  /// The next picture will be saved.
  void request(bool whole_window) { requested_ = whole_window; }
  [[nodiscard]] bool needs_picture() const { return requested_.has_value(); }
  void add(const DrawnPicture& shown);

  /// Reports the files that have been finished.
  void update();
  /// Waits for all files.
  void finish();

 private:
  void save(const DrawnPicture& shown, bool whole_window);

  std::uint64_t seed_;
  Messages& messages_;
  std::optional<bool> requested_;
  std::vector<std::future<std::filesystem::path>> saving_;
};

}  // namespace sandreel
