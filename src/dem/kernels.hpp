#pragma once

#include "dem/forces.hpp"
#include "particles/neighbours.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// How many grains the kernels take at once on this processor.
int kernel_lanes();

/// Sums the forces on the grains of one patch, and writes their next positions, velocities and spins to
/// `next`. Of `grains` it changes only the patch's own contacts. Returns the greatest new speed.
float step_patch(Particles& grains, int patch, const NeighbourList& neighbours, const Forces& forces,
                 float dt, Particles& next);

}  // namespace sandreel
