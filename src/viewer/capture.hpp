#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "job/options.hpp"
#include "output/recorder.hpp"
#include "viewer/messages.hpp"
#include "viewer/shown.hpp"

namespace sandreel {

/// Starts, feeds and ends the recordings of what the window shows. It never makes the window wait for a file.
class Capture {
 public:
  /// Throws Error if the file of --record cannot be written. A `smooth` window draws at the display's rate.
  Capture(const Options& options, bool smooth, Messages& messages);

  /// It takes effect with the next picture.
  void toggle(bool whole_window);

  /// Whether a picture should be drawn even if nothing has changed.
  [[nodiscard]] bool hungry(double wall) const;
  [[nodiscard]] bool recording() const { return present_.has_value(); }
  [[nodiscard]] bool records_controls() const { return present_ && present_->whole_window; }
  void take(const Shown& shown);

  /// Tells of the files that have been finished.
  void update();
  /// Waits for all files. Throws Error if the one of --record has failed.
  void finish();

  [[nodiscard]] std::optional<Status::Recording> status() const;

 private:
  struct Take {
    bool by_flag;  ///< It is that of --record, whose failure is the program's.
    bool whole_window;
    std::unique_ptr<Recorder> recorder{};  ///< Null until its first picture.
  };

  [[nodiscard]] std::unique_ptr<Recorder> begin(const Take& take, const Shown& shown, Size size) const;
  void record(Take& take, const Shown& shown);
  void stop();
  void tell(const Recorder::Report& report);

  const Options& options_;
  bool smooth_;
  Messages& messages_;
  std::optional<Take> present_;
  std::vector<Take> ending_;
  std::shared_ptr<const SoundSource> sound_;
  std::string shortfall_;  ///< What became of the file of --record, if it has failed.
};

}  // namespace sandreel
