#pragma once
// How the first picture comes to be. Only the parameters and the target differ: forces do the rest.

#include "field/target.hpp"
#include "params/params.hpp"

namespace sandreel {

constexpr double kOpeningSeconds = 2;

/// The physics so many seconds into the opening.
Physics opening_physics(Physics physics, double seconds);

/// The fraction of the frame that is heaped under a first picture. A black one gets some too, for what
/// follows it.
float heap_fraction(const Target& first);

/// What the particles form of a picture, so many seconds into the opening: its lower part, as a mould fills;
/// or the picture over a heap of the sand that it leaves. `heaped` is from `heap_fraction`.
Target opening_target(const Target& picture, Opening opening, double seconds, float heaped, bool poured_later,
                      float aspect);

}  // namespace sandreel
