#pragma once

#include <span>
#include <vector>

#include "draw/style.hpp"
#include "field/pyramid.hpp"

namespace sandreel {

/// Which blurs of the cover make a relief and its shadows, as levels of a pyramid.
struct Relief {
  Relief(const Style& style, float strength);

  std::vector<float> weights;  ///< Of each level in the height. The last is the wide blur.
  int shadow_level;
  int lump_level;
  float lump_weight;
};

/// All the light that varies smoothly: relief and shadow. It is found from where the particles are,
/// and from nothing else. Its grids have the bottom row first.
class LightMap {
 public:
  /// Finds how thickly they cover the stage, and in sunlight the relief and the shadows of that.
  void survey(const Scene& scene, const Style& scene_style, std::span<const Particle> particles);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] const Grid& cover() const { return held_.cover; }

  /// The wall or the gaps at a cell, in sunlight.
  [[nodiscard]] glm::vec3 behind(int x, int y, glm::vec2 place) const;

  /// The part of the wall that shows at a cell, as it would be mixed in sRGB, which is what editors do.
  [[nodiscard]] float wall_seen(int x, int y) const;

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

  Size size_;
  Mass held_;
  Mass heap_;
  Grid wall_sun_;
  Grid height_;
  Pyramid pyramid_;
};

}  // namespace sandreel
