#pragma once

#include "population/density.hpp"

namespace sandreel {

/// Keeps up the population where sand is not poured. It brings the number of active particles to `wanted`,
/// and `density` up to date. They are spawned where `target` is shortest of them, and released where it has
/// the most to spare.
void balance(int wanted, const Target& target, Density& density, Population& population,
             Particles& particles);

}  // namespace sandreel
