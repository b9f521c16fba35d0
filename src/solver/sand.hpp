#pragma once

#include "dem/dem.hpp"
#include "dem/stepping.hpp"
#include "snapshot/snapshot.hpp"
#include "solver/world.hpp"

namespace sandreel {

/// The particles as sand: turns the parameters into Forces and substeps of Dem, driven by the wind.
class Sand {
 public:
  Particles& edit() { return dem_.edit(); }
  [[nodiscard]] const Particles& grains() const { return dem_.grains(); }

  /// Fills in only the substeps and the limits.
  StepStats step(const SolverStep& step, World& world);

 private:
  Dem dem_;
  MotionEstimate motion_;
};

}  // namespace sandreel
