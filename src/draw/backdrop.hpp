#pragma once

#include <array>
#include <vector>

#include "draw/light_map.hpp"

namespace sandreel {

/// What lies behind the particles, in linear light, on a coarse grid. Its rows run top to bottom.
struct Backdrop {
  Size size;
  std::vector<glm::vec3> cells;
  glm::vec2 origin{};  ///< Where the grid lies in the picture, in pixels.
  glm::vec2 extent{1};
};

/// Paints backdrops on the grid of a light map.
class BackdropPainter {
 public:
  explicit BackdropPainter(const LightMap& light) : light_(light) {}

  /// For the bloom of the next wall: a particle sends out so much `light` from the `fraction` of the stage
  /// that it covers.
  void begin_bloom();
  void add_bloom(glm::vec2 position, glm::vec3 light, float fraction);

  /// The wall, with the shadows on it, the light between packed grains of the colour `sand`, and the bloom.
  void paint_wall(const Scene& scene, glm::vec3 sand, Backdrop& backdrop);

  /// A lightbox's glass, where sand scatters part of the light away: `absorption` for a full cover.
  void paint_lamp(const Scene& scene, glm::vec3 absorption, Backdrop& backdrop) const;

 private:
  void spread_bloom(float strength);

  const LightMap& light_;
  std::array<Grid, 3> sent_;   ///< Red, green and blue, for each block of cells.
  std::array<Grid, 3> bloom_;  ///< The same, spread out, for each cell.
  Grid halfway_;
  Pyramid pyramid_;
};

}  // namespace sandreel
