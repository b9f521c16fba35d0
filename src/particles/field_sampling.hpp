#pragma once

#include "field/grid.hpp"
#include "particles/column.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// Adds to `sums` the field, interpolated bilinearly, at each grain of the patch that has all its grip.
void add_field(const VectorField& field, glm::vec2 box, const Grains& grains, int patch, PatchVectors& sums);

}  // namespace sandreel
