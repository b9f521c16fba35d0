#pragma once

#include "dem/forces.hpp"
#include "field/grid.hpp"
#include "particles/neighbours.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// How many grains the kernels take at once on this processor.
int kernel_lanes();

/// How fast the grains of a patch moved in a step.
struct PatchMotion {
  float top_speed = 0;

  /// The sum over its grains of each one's speed relative to the next in its row. None counts for more than
  /// its own radius in a step, since the next may be far away.
  float shear = 0;
};

/// Sums the forces on the grains of one patch, and writes their next positions, velocities and spins to
/// `next`. Of `grains` it changes only the patch's own contacts.
PatchMotion step_patch(Particles& grains, int patch, const NeighbourList& neighbours, const Forces& forces,
                       float dt, const VectorField* drive, Particles& next);

}  // namespace sandreel
