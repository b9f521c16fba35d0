#pragma once

#include "dem/dem.hpp"
#include "dem/stepping.hpp"
#include "snapshot/snapshot.hpp"
#include "solver/world.hpp"

namespace sandreel {

/// The particles as sand: the discrete element solver, driven by the world's wind.
class Sand {
 public:
  Grains& edit() { return dem_.edit(); }
  [[nodiscard]] const Grains& grains() const { return dem_.grains(); }

  /// Returns the substeps and the limits, of the statistics.
  StepStats step(const SolverStep& step, World& world);

 private:
  Dem dem_;
  Haste haste_;
};

}  // namespace sandreel
