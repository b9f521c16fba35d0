#pragma once

#include <glm/vec3.hpp>

#include <array>

#include "params/params.hpp"

namespace sandreel {

/// The colours of particles, from the darkest tone to the palest.
constexpr int kShades = 256;
using Shades = std::array<glm::vec3, kShades>;

Shades shades_of(const Params& look);
glm::vec3 background_colour(const Params& look);

}  // namespace sandreel
