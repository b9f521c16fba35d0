#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace sandreel {

/// Runs the engine through a source as fast as it can, with no clock.
class OfflineRun {
 public:
  /// The source must have its frames whenever it is asked.
  OfflineRun(Source& source, std::unique_ptr<Solver> solver, const Params& params, double start);

  /// The start that was asked for, moved on to a frame of the video if one is about to come, so that
  /// times a whole number of frames later show its pictures and not fades between them.
  [[nodiscard]] double start() const { return start_; }

  /// The particles at a time no earlier than the last. At the start they have already formed the picture.
  Snapshot at(double time);

 private:
  Scheduler scheduler_;
  Engine engine_;
  double start_;
  int forming_steps_;  ///< Still to be taken.
};

}  // namespace sandreel
