#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "draw/batch.hpp"
#include "draw/renderer.hpp"
#include "field/grid.hpp"
#include "field/pyramid.hpp"

namespace sandreel {

/// Which blurs of the cover make a relief, as levels of a pyramid.
struct Relief {
  explicit Relief(const Style& style);

  int soft_level;
  int wide_level;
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
  void paint_backdrop(std::span<const SpriteGroup> groups, Backdrop& backdrop);

  /// How much of an even `light` behind the sand is left by its shadows, its gaps and its scattering.
  void paint_matte(float light, Backdrop& backdrop) const;

  // Of the last survey.
  Style style{};
  float held_area = 0;

  [[nodiscard]] float cover_at(int body, glm::vec2 position) const {
    const glm::vec2 cells = (position - style.stage_min) * style.cells_per_height;
    const Grid& cover = bodies_[body].cover;
    return body == kHeapBody && cells.y > to_float(cover.height()) ? 0 : cover.interpolate(cells);
  }

#include "shaders/rules/light.glsl"

 private:
  /// The held sand, or the heap. The heap's grids end a little above its top.
  struct Body {
    Grid cover;  ///< 1 where grains are packed.
    Grid lumps;  ///< Their height.
    Grid wide;   ///< The cover at its widest blur.
    Grid depth;  ///< From the outline, in heights.
    std::vector<Surface> surfaces;
  };

  struct LocalRules;

  /// Particles on the stage, in cells.
  struct Points {
    std::vector<float> x, y, cover, lumps;
  };

  static Surface between(const Surface& from, const Surface& to, float fraction) {
    using Values = std::array<float, sizeof(Surface) / sizeof(float)>;
    auto values = std::bit_cast<Values>(from);
    const auto others = std::bit_cast<Values>(to);
    for (int k = 0; k < count_of(values); ++k) values[k] = mix(values[k], others[k], fraction);
    return std::bit_cast<Surface>(values);
  }

  [[nodiscard]] Surface surface_at(int body, glm::vec2 cells) const {
    const Size size = bodies_[body].cover.size();
    const glm::vec2 at = glm::clamp(cells - 0.5F, glm::vec2(0), glm::vec2(size.width, size.height) - 1.01F);
    const glm::ivec2 cell(at);
    const glm::vec2 fraction = at - glm::vec2(cell);
    const Surface* low = &bodies_[body].surfaces[cell.y * size.width + cell.x];
    const Surface* high = low + size.width;
    return between(between(low[0], low[1], fraction.x), between(high[0], high[1], fraction.x), fraction.y);
  }
  [[nodiscard]] float air_cover_at(glm::vec2 cells) const {
    return air_.interpolate(cells / to_float(kCellBlock));
  }
  [[nodiscard]] Surface surface_in(int body, int x, int y) const {
    return y < bodies_[body].cover.height() ? bodies_[body].surfaces[y * size_.width + x] : Surface{};
  }

  void splat_covers(const Scene& scene, std::span<const Particle> particles);
  void splat_some(const Scene& scene, std::span<const Particle> particles);
  [[nodiscard]] glm::vec2 cell_of(const Scene& scene, const Particle& stepped) const;
  void blur_cover(Body& body);
  void spread_thin_sand();
  void find_crests(Body& body);
  void raise_tones(Body& body);
  void find_ridges(Body& body);
  void find_horizons(const Body& body);
  template <typename Work>
  void each_run(Size size, const Work& work) const;
  void map_surfaces(int body);
  void paint_wall(Backdrop& backdrop);
  void spread_bloom(std::span<const SpriteGroup> groups);
  glm::vec4& gap_colour(glm::ivec2 block);
  glm::vec3 sand_at(int x, int y);

  Size size_;
  std::array<Points, 3> points_;  ///< Of each body, and of the air.
  std::array<Body, 2> bodies_;
  Grid air_;                            ///< The cover of the sand in the air, for each block of cells.
  std::vector<glm::vec4> gap_colours_;  ///< Sums for each block of cells, if grains have their own colours.
  Grid raw_;
  Grid soft_;
  Grid height_;
  Grid horizon_;
  Pyramid pyramid_;
  std::array<Grid, 3> sent_;   ///< The bloom's red, green and blue, for each block of cells.
  std::array<Grid, 3> bloom_;  ///< The same, spread out, for each cell.
  Grid halfway_;
  Pyramid bloom_pyramid_;
};

}  // namespace sandreel
