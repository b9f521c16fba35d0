#pragma once

#include "field/vector_field.hpp"
#include "sim/grains.hpp"
#include "sim/patch.hpp"

namespace sandreel {

/// Adds to `sums` the field, interpolated bilinearly, at each grain of the patch that has all its grip.
void add_field(const VectorField& field, glm::vec2 box, const Grains& grains, int patch, PatchVectors& sums);

}  // namespace sandreel
