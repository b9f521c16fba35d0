#pragma once

#include "dem/forces.hpp"
#include "dem/pair_list.hpp"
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

/// Sums the forces on the grains of one patch, and writes their next positions and velocities to `next`. The
/// laws must be linear.
PatchMotion step_patch(const Particles& grains, int patch, const NeighbourList& neighbours,
                       const Forces& forces, float dt, const VectorField* drive, Particles& next);

// Any other law takes these in turn. A patch is stepped once all pairs that reach it have been added.

/// After a sort. The `neighbours` are only those that come later.
void list_pairs(const Particles& grains, int patch, const NeighbourList& neighbours, PairList& list);

void add_pair_loads(const Particles& grains, const ContactLaw& law, float dt, int patch, PairList& list,
                    PairLoads& loads);

/// It writes their next spins too.
PatchMotion step_patch(const Particles& grains, int patch, PairList& list, AlternateLoads& loads,
                       const Forces& forces, float dt, const VectorField* drive, Particles& next);

/// Moves the friction springs into the grains, which may then be sorted or edited.
void keep_springs(PairList& list, int patch, Particles& grains);

}  // namespace sandreel
