#pragma once

#include <deque>
#include <optional>
#include <string_view>

#include "dump/dump_writer.hpp"
#include "engine/playhead.hpp"
#include "platform/output_file.hpp"
#include "ui/status.hpp"
#include "viewer/viewer.hpp"

namespace sandreel {

/// Keeps the record of what was on the screen, for the panel, --stats and --dump.
class PlayLog {
 public:
  explicit PlayLog(const PlayOptions& options);

  /// Call on every pass of the main loop.
  void tick(double wall, bool running);

  /// A picture has reached the screen.
  void shown(const Moment& moment, double wall);

  /// A frame of the video has come due, while the last picture is on the screen.
  void frame_due(double time, bool decoded_late);

  [[nodiscard]] const Moment& on_screen() const { return on_screen_; }

  [[nodiscard]] bool ever_shown() const { return on_screen_.state.snapshot != nullptr; }

  /// Both are about the last second.
  [[nodiscard]] bool shedding() const { return wall_ < shed_at_ + 1; }
  [[nodiscard]] Status::Health health() const;

  /// No more frames will come due. Returns whether the dump is written, so that `finish` would not wait.
  bool drain();
  void finish(std::string_view renderer);

 private:
  void write_stats(OutputFile& file, std::string_view renderer) const;

  std::optional<OutputFile> stats_;
  std::optional<BackgroundDump> dump_;
  Moment on_screen_;

  std::deque<double> state_times_;
  double wall_ = 0;
  double shed_at_ = -1;
  double skipped_at_ = -1;
  bool running_ = false;

  double seconds_ = 0;  ///< All the totals count only while media time passes.
  long pictures_ = 0;
  long states_ = 0;
  long shed_states_ = 0;
  long frames_ = 0;
  long late_frames_ = 0;
  double particles_ = 0;
  double substeps_ = 0;
};

/// Gathers the points of the plots.
class PlotHistory {
 public:
  /// Call on every pass of the main loop.
  void tick(double wall, const Transport& transport, const Moment& on_screen);

  [[nodiscard]] const std::deque<PlotPoint>& points() const { return points_; }

  /// Seconds by which the picture has lately trailed the sound.
  [[nodiscard]] float lateness() const { return lateness_; }

 private:
  std::deque<PlotPoint> points_;
  double added_at_ = 0;
  double ticked_at_ = 0;
  double made_at_ = 0;  ///< Of the state that was read last.
  float lateness_ = 0;
};

}  // namespace sandreel
