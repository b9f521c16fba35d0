#pragma once

#include <array>
#include <span>
#include <vector>

#include "draw/batch.hpp"
#include "draw/renderer.hpp"
#include "field/grid.hpp"
#include "field/pyramid.hpp"

namespace sandreel {

/// Which blurs of the cover make a relief and its shadows, as levels of a pyramid.
struct Relief {
  explicit Relief(const Style& style);

  std::vector<float> weights;  ///< Of each level in the height. The last is the wide blur.
  int shadow_level;
  int lump_level;
  float lump_weight;
};

/// Of the levels of the pyramid that spreads the bloom.
inline std::array<float, 3> bloom_weights(float strength) {
  return {0.5F * strength, 0.3F * strength, 0.2F * strength};
}

/// All the light that varies smoothly: relief, shadow and bloom. It is found from where the particles are,
/// and from nothing else. Its grids have the bottom row first.
class LightMap {
 public:
  /// Finds how thickly they cover the stage, and in sunlight the relief and the shadows of that.
  void survey(const Scene& scene, const Style& scene_style, std::span<const Particle> particles);

  /// A lightbox's glass; or the wall, with its shadows, the light between packed grains, and the sprites'
  /// bloom.
  void paint_backdrop(std::span<const Sprite> sprites, Backdrop& backdrop);

  /// How much of an even `light` behind the sand is left by its shadows, its gaps and its scattering.
  void paint_matte(float light, Backdrop& backdrop) const;

  // Of the last survey.
  Style style{};
  float held_area = 0;
  float poured_count = 0;

  [[nodiscard]] float light_at(int map, glm::vec2 cells) const {
    if (map == kHeldSunMap || map == kHeapSunMap)
      return (map == kHeldSunMap ? held_ : heap_).sun.interpolate(cells);
    return (map == kWallSunMap ? wall_sun_ : held_.soft).interpolate(cells);
  }

#include "shaders/rules/light.glsl"

 private:
  /// Of the held sand, or of the heap.
  struct Mass {
    Grid cover;  ///< 1 where grains are packed.
    Grid soft;   ///< The same, blurred for a shadow; and more widely.
    Grid wide;
    Grid lumps;  ///< The cover, weighted by stratum.
    Grid sun;    ///< On its relief.
  };

  void splat_cover(const Scene& scene, std::span<const Particle> particles);
  void shade(Mass& body, const Relief& relief);
  void cast_shadows();
  void spread_bloom(std::span<const Sprite> sprites);
  [[nodiscard]] glm::vec2 both(Grid Mass::*grid, int x, int y) const {
    return {(held_.*grid).row(y)[x], (heap_.*grid).row(y)[x]};
  }

  Size size_;
  Mass held_;
  Mass heap_;
  Grid wall_sun_;
  Grid height_;
  Pyramid pyramid_;
  std::array<Grid, 3> sent_;   ///< The bloom's red, green and blue, for each block of cells.
  std::array<Grid, 3> bloom_;  ///< The same, spread out, for each cell.
  Grid halfway_;
  Pyramid bloom_pyramid_;
};

}  // namespace sandreel
