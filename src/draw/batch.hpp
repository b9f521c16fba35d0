#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <vector>

#include "draw/style.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Sprites are made and drawn in no order of their memory, and one may lie across two cache lines.
[[gnu::always_inline]] inline void prefetch(const Sprite& sprite) {
  __builtin_prefetch(&sprite.colour);
  __builtin_prefetch(&sprite.shape);
}

/// What lies behind lit sprites, in linear light, on the light map's grid. Its rows run top to bottom.
struct Backdrop {
  Size size;
  glm::vec2 origin{};  ///< Where the grid lies in the picture, in pixels.
  glm::vec2 extent{1};
  std::vector<glm::vec4> cells;  ///< Their light, and how much of the wall's roughness shows.
};

/// A scene as both renderers draw it. The lit sprites go over the backdrop, that light is developed, and the
/// flat sprites go over the result. A flat look has only flat sprites, over its background.
struct Batch {
  Size size;
  glm::vec3 background{};
  Style style{};
  Backdrop backdrop;
  std::vector<Sprite> sprites;
  int first_flat = 0;
};

}  // namespace sandreel
