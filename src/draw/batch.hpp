#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <vector>

#include "draw/style.hpp"
#include "field/grid.hpp"
#include "support/picture.hpp"

namespace sandreel {

using Sprites = std::vector<Sprite, UnsetAllocator<Sprite>>;

/// The lit sprites of some consecutive particles, in their order.
struct SpriteGroup {
  static constexpr int kDepths = 4096;

  Sprites sprites;
  std::vector<std::uint16_t>
      depths;  ///< Of each, from 0 at the back. Of two at one depth, the later is in front.
};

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
  std::vector<SpriteGroup> lit;
  Sprites flat;
};

}  // namespace sandreel
