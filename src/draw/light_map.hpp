#pragma once

#include <glm/vec3.hpp>

#include <span>

#include "draw/renderer.hpp"
#include "field/pyramid.hpp"

namespace sandreel {

/// The light that reaches a particle.
struct Illumination {
  glm::vec3 light;
  float sun;  ///< Over that on a flat, open wall.
  float opacity = 1;
};

/// All the light that varies smoothly: relief and shadow. It is found from where the particles are,
/// and from nothing else.
class LightMap {
 public:
  /// Each side of its grid has a multiple of this many cells.
  static constexpr int kCellBlock = 4;

  /// Finds how thickly they cover the stage, and in sunlight the relief and the shadows of that.
  void survey(const Scene& scene, std::span<const Particle> particles);

  /// Only in sunlight.
  [[nodiscard]] Illumination at(glm::vec2 position, Layer layer) const;

  /// A unit vector: to the right, up, and out of the wall.
  [[nodiscard]] glm::vec3 to_the_sun() const { return to_the_sun_; }

  // For each cell of its grid, the bottom row first.
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] const Grid& cover() const { return held_.cover; }
  [[nodiscard]] glm::vec2 in_cells(glm::vec2 position) const {
    return (position - stage_.min) * cells_per_height_;
  }

  /// In sunlight: the light from a wall of one colour, or from the gaps between packed grains of the other.
  [[nodiscard]] glm::vec3 behind(int x, int y, glm::vec3 wall, glm::vec3 sand) const;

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
  [[nodiscard]] float heap_light() const;
  [[nodiscard]] int level_for(float blur) const;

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
};

}  // namespace sandreel
