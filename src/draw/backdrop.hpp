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

/// Sets all but its cells.
void place_backdrop(const Scene& scene, Backdrop& backdrop);

/// Of the levels of the pyramid that spreads the bloom.
inline std::array<float, 3> bloom_weights(float strength) {
  return {0.5F * strength, 0.3F * strength, 0.2F * strength};
}

/// Paints backdrops on the grid of a light map.
class BackdropPainter {
 public:
  explicit BackdropPainter(const LightMap& light) : light_(light) {}

  /// For the bloom of the next wall: a sprite sends out so much `light` from its footprint.
  void begin_bloom();
  void add_bloom(glm::vec3 footprint, glm::vec3 light);

  /// The wall, with the shadows on it, the light between packed grains, and the bloom.
  void paint_wall(const Scene& scene, Backdrop& backdrop);

  /// How much of an even `light` behind the sand is left by its shadows, its gaps and its scattering.
  void paint_clear(const Scene& scene, float light, Backdrop& backdrop) const;

  /// A lightbox's glass.
  void paint_lamp(const Scene& scene, Backdrop& backdrop) const;

 private:
  void spread_bloom(float strength);

  const LightMap& light_;
  std::array<Grid, 3> sent_;   ///< Red, green and blue, for each block of cells.
  std::array<Grid, 3> bloom_;  ///< The same, spread out, for each cell.
  Grid halfway_;
  Pyramid pyramid_;
};

}  // namespace sandreel
