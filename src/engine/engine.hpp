#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "engine/dye_forecast.hpp"
#include "engine/forecast.hpp"
#include "engine/keyer.hpp"
#include "engine/scheduler.hpp"
#include "engine/target_cache.hpp"
#include "engine/transit.hpp"
#include "snapshot/snapshot.hpp"
#include "solver/solver.hpp"

namespace sandreel {

/// Turns each step's frames into targets, runs the solver, and makes snapshots. It knows no source and no
/// clock.
class Engine {
 public:
  /// `interrupted` is asked after each substep, on any thread, and can end a step that takes too long.
  explicit Engine(
      std::unique_ptr<Solver> solver, std::function<bool()> interrupted = [] { return false; })
      : solver_(std::move(solver)), interrupted_(std::move(interrupted)) {}

  void step(const StepInput& given);

  /// These are of the last step.
  [[nodiscard]] const StepStats& stats() const { return stats_; }
  [[nodiscard]] bool at_rest() const;

  /// Of the last step. The look may have changed since, as it can while the particles are frozen.
  [[nodiscard]] Snapshot snapshot(const Look& look, const Views& views = {}) const;

 private:
  std::unique_ptr<Solver> solver_;
  std::function<bool()> interrupted_;
  Keyer keyer_;
  TargetCache targets_;
  Forecast forecast_;
  DyeForecast dye_forecast_;
  StepInput last_;
  std::shared_ptr<const Target> target_;  ///< That of the frame which the last step ended nearest to.
  StepStats stats_;
  Transit transit_;
  bool pours_only_to_open_ =
      false;  ///< Or to close, or to drop its sand. The picture then keeps its own edges.
};

/// The rows that a picture needs for its outline to be finer than the grains.
int analysis_rows(const Physics& physics, float aspect);

}  // namespace sandreel
