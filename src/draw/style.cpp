#include "draw/style.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sandreel {
namespace {

constexpr float kFinestCell = 1.F / 320;  // heights; a cell is about a grain wide
constexpr float kMostCells = 250000;

constexpr float kDaylight = 0.78F;  // leaves room above for slopes that face the sun
constexpr glm::vec3 kWarmTint(0.11F, 0.02F, -0.24F);
constexpr float kPool = 0.45F;
constexpr float kLeastShadowed = 5;  // pixels of radius

int as_switch(bool on) { return on ? 1 : 0; }

void set_light(const Scene& scene, Style& style) {
  const Look& look = scene.look;
  const float angle = glm::radians(look.sun_angle);
  const float height = glm::radians(look.sun_height);
  style.sun = {std::cos(angle) * std::cos(height), std::sin(angle) * std::cos(height), std::sin(height), 0};
  style.sun_colour = {kDaylight * kSunShare * (1.F + 1.6F * look.warmth * kWarmTint), 0};
  style.sky_colour = {kDaylight * (1 - kSunShare) * (1.F - 1.6F * look.warmth * kWarmTint), 0};
  style.ground = {to_linear(unpack(ground_of(look))), 0};
  // Only a pour fills its frame. Any other picture has to match the plain border around it.
  style.pool = scene.snapshot.stats.pour ? kPool * glm::vec2(style.sun) : glm::vec2(0);
  const Stage& stage = scene.snapshot.stage;
  const Size grid = light_grid(scene.snapshot);
  style.stage_min = stage.min;
  style.cells_per_height = glm::vec2(grid.width, grid.height) / (stage.max - stage.min);
  const bool sunlit_sand = look.lighting == Lighting::kSun && !scene.snapshot.boids;
  style.sun_angle = look.sun_angle;
  style.glints = sunlit_sand ? look.glints : 0;
  style.least_shadowed = sunlit_sand ? kLeastShadowed / (look.drawn_size * scene.framing.extent.y) : 1;
}

}  // namespace

Size light_grid(const Snapshot& snapshot) {
  const glm::vec2 sides = snapshot.stage.max - snapshot.stage.min;
  const float cell =
      std::max({2 * snapshot.stats.mean_radius, kFinestCell, std::sqrt(sides.x * sides.y / kMostCells)});
  const auto count = [cell](float side) {
    return kCellBlock * std::max(round_to_int(side / cell / to_float(kCellBlock)), 1);
  };
  return {count(sides.x), count(sides.y)};
}

Shades drawn_shades(const Look& look) {
  Shades shades = shades_of(look);
  const Grade grade(look);
  const bool negative = darker_than_ground(look);
  for (glm::vec3& shade : shades)
    shade =
        look.lighting == Lighting::kFlat ? drawn_colour(grade.of_colour(shade), negative) : to_linear(shade);
  return shades;
}

Style style_of(const Scene& scene, const Shades& drawn, bool own_colours) {
  const Look& look = scene.look;
  const Framing& framing = scene.framing;
  Style style{};
  set_light(scene, style);
  style.mean_colour = {own_colours ? glm::vec3(look.lighting == Lighting::kLightbox ? 0.3F : 0.02F)
                                   : std::reduce(drawn.begin(), drawn.end()) / to_float(kShades),
                       0};
  style.scale = {framing.extent.x / scene.snapshot.aspect, -framing.extent.y};
  style.origin = framing.to_pixels({0, 0}, scene.snapshot.aspect);
  style.picture_height = to_float(framing.size.height);
  style.mean_radius = scene.snapshot.stats.mean_radius;
  style.drawn_size = look.drawn_size;
  style.shutter = look.shutter;
  style.shade_variety = look.shade_variety;
  style.sheen = look.sheen;
  style.gain = std::exp2(look.exposure);
  style.contrast = look.contrast;
  style.saturation = look.saturation;
  style.sunlit = as_switch(look.lighting == Lighting::kSun);
  style.glowing = as_switch(look.lighting == Lighting::kGlow);
  style.lightbox = as_switch(look.lighting == Lighting::kLightbox);
  style.negative = as_switch(darker_than_ground(look));
  style.boids = as_switch(scene.snapshot.boids);
  style.darts = as_switch(scene.snapshot.boids && look.boid_shape == BoidShape::kDart);
  style.balls = as_switch(look.grain_shape == GrainShape::kBall);
  style.by_speed = as_switch(look.colouring == Colouring::kSpeed);
  style.by_palette = as_switch(look.colouring == Colouring::kPalette);
  style.own_colours = as_switch(own_colours);
  return style;
}

}  // namespace sandreel
