#pragma once

#include "params/limits.hpp"

namespace sandreel {

/// What follows from the parameters for two grains that collide, in a step of 1/30 s. Under Hertz's law, the
/// bounce and the collision are at least these.
struct ContactFigures {
  Limits limits;                 ///< The values that are held back.
  float stiffness_limit = 0;     ///< The most that is stable with these substeps.
  int substeps_needed = 1;       ///< The fewest that are stable with this stiffness.
  float restitution = 0;         ///< The speed at which they part, over that at which they met.
  float collision_substeps = 0;  ///< For which they push each other.
};

}  // namespace sandreel
