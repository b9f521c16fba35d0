#pragma once

#include "sim/cell_sort.hpp"
#include "sim/forces.hpp"
#include "sim/grains.hpp"

namespace sandreel {

/// How many grains the kernels take at once on this processor.
int kernel_lanes();

/// Sums the forces on grains [begin, end), and writes their next positions and velocities to `next`.
/// `begin` is a multiple of kMostLanes. Returns the greatest new speed.
float step_grains(const Grains& grains, const CellSort& cells, const Forces& forces, float dt, int begin,
                  int end, Grains& next);

}  // namespace sandreel
