#pragma once

#include <glm/vec3.hpp>

#include <cstdint>

#include "draw/renderer.hpp"
#include "support/glsl.hpp"

namespace sandreel {

/// Between sRGB and linear light.
glm::vec3 to_linear(glm::vec3 colour);
glm::vec3 to_srgb(glm::vec3 light);
glm::vec3 linear_colour(std::uint32_t colour);

#include "shaders/sprite.glsl"

#include "shaders/rules/depth.glsl"
#include "shaders/rules/style.glsl"

/// The grid of a scene's light map, over its stage.
Size light_grid(const Snapshot& snapshot);

Grade grade_of(const Look& look);

/// `own_colours` says that the particles have them, in place of the palette.
Style style_of(const Scene& scene);

}  // namespace sandreel
