#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <span>
#include <vector>

#include "draw/renderer.hpp"
#include "field/pyramid.hpp"

namespace sandreel {

/// What lies behind the particles, in linear light, on a coarse grid. Its rows run top to bottom.
struct Backdrop {
  Size size;
  std::vector<glm::vec3> cells;
  glm::vec2 origin{};  ///< Where the grid lies in the picture, in pixels.
  glm::vec2 extent{1};
};

/// The light that reaches a particle.
struct Illumination {
  glm::vec3 light;
  float sun;  ///< Over that on a flat, open wall.
  float opacity = 1;
};

/// All the light that varies smoothly: relief, shadow and bloom. It is found from where the particles are,
/// and from nothing else.
class LightMap {
 public:
  /// Finds how thickly they cover the stage, and in sunlight the relief and the shadows of that.
  void survey(const Scene& scene, std::span<const Particle> particles);

  /// Only in sunlight.
  [[nodiscard]] Illumination at(glm::vec2 position, Layer layer) const;

  /// A unit vector: to the right, up, and out of the wall.
  [[nodiscard]] glm::vec3 to_the_sun() const { return to_the_sun_; }

  /// For the bloom: a particle sends out so much `light` over an `area`, in square heights.
  void add_glow(glm::vec2 position, glm::vec3 light, float area);

  /// The wall, with the shadows on it, the light between packed grains of the colour `sand`, and the bloom.
  void paint_wall(const Scene& scene, glm::vec3 sand, Backdrop& backdrop);

  /// A lightbox's glass, where sand scatters part of the light away: `absorption` for a full cover.
  void paint_lamp(const Scene& scene, glm::vec3 absorption, Backdrop& backdrop) const;

 private:
  /// Of the held sand, or of the heap.
  struct Body {
    Grid cover;  ///< 1 where grains are packed.
    Grid soft;   ///< The same, blurred for a shadow; and more widely.
    Grid wide;
    Grid lumps;  ///< The cover, weighted by stratum.
    Grid sun;    ///< On its relief.
  };

  void lay_grid(const Scene& scene);
  void splat_cover(std::span<const Particle> particles, float progress);
  void shade(Body& body, float relief);
  void cast_shadows();
  void place(const Scene& scene, Backdrop& backdrop) const;
  [[nodiscard]] int level_for(float blur) const;
  [[nodiscard]] glm::vec2 in_cells(glm::vec2 position) const {
    return (position - stage_.min) * cells_per_height_;
  }

  Stage stage_;
  Size size_;
  glm::vec2 cells_per_height_{};
  glm::vec3 to_the_sun_{};
  glm::vec3 sun_colour_{};
  glm::vec3 sky_colour_{};
  float shade_of_picture_ = 0;  ///< How much loose sand is dimmed, so that it does not hide the picture.

  float poured_light_ = 1;

  Body held_;
  Body heap_;
  Grid wall_sun_;
  Grid height_;
  Pyramid pyramid_;
  std::array<Grid, 3> glow_;  ///< Red, green and blue, on a coarser grid.
  Pyramid glow_pyramid_;
  Grid half_glow_;
  std::array<Grid, 3> bloom_;  ///< The same, spread out, on the full grid.
};

}  // namespace sandreel
