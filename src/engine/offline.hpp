#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace sandreel {

/// Runs the engine through a source as fast as it can, with no clock.
class OfflineRun {
 public:
  /// The source must have its frames whenever it is asked. `interrupted` is as for Engine.
  OfflineRun(
      Source& source, std::unique_ptr<Solver> solver, const Params& params, double start,
      FrameShape shape = {}, std::function<bool()> interrupted = [] { return false; });

  /// The requested start, moved on to the next frame if that is near. Output frames then show the video's
  /// frames, and not fades between them.
  [[nodiscard]] double start() const { return start_; }

  /// To a time no earlier than the last. At the start the particles have already formed the picture.
  void advance_to(double time);
  [[nodiscard]] Snapshot snapshot() const { return engine_.snapshot(scheduler_.params()); }

  Snapshot at(double time) {
    advance_to(time);
    return snapshot();
  }

 private:
  Scheduler scheduler_;
  Engine engine_;
  double start_;
  int forming_steps_ = 0;  ///< Still to be taken.
};

}  // namespace sandreel
