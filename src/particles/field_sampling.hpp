#pragma once

#include "field/grid.hpp"
#include "particles/column.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// Adds to `sums` the field, interpolated bilinearly, at each particle of the patch whose coupling is 1.
void add_field(const VectorField& field, glm::vec2 box, const Particles& particles, int patch,
               PatchVectors& sums);

}  // namespace sandreel
