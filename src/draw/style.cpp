#include "draw/style.hpp"

#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "draw/palettes.hpp"
#include "params/colours.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kFinestCell = 1.F / 320;  // heights; a cell is about a grain wide
constexpr float kMostCells = 250000;

constexpr float kFineSpacing = 1.F / 480;  // heights
constexpr float kFinestSpacing = 2.2F;     // pixels
constexpr float kParcelReach = 1.38F;      // over the drawn radius
constexpr float kLightboxReach = 1.7F;
constexpr float kFineColour = 0.5F;
constexpr glm::vec3 kDyeVariety(0.8F, 0.45F, 0.05F);  // the fines of one colour are of several dyes
constexpr float kGoldenAngle = 2.39996F;

constexpr float kDaylight = 0.78F;         // leaves room above for slopes that face the sun
constexpr float kDaylightOnFines = 0.69F;  // which have no dark gaps between them
constexpr glm::vec3 kWarmTint(0.11F, 0.02F, -0.24F);
constexpr float kPool = 0.45F;
constexpr float kPoolOnTones = 0.15F;
constexpr float kLumpHeight = 0.0055F;   // heights
constexpr float kLongestShadow = 0.28F;  // heights
constexpr float kLeastShadowed = 5;      // pixels of radius
constexpr float kUnderOverlay = 0.4F;    // the brightest colour wins, so flat particles make way for strokes

int as_switch(bool on) { return on ? 1 : 0; }

void set_light(const Scene& scene, Style& style) {
  const Look& look = scene.look;
  const float angle = glm::radians(look.sun_angle);
  const float height = glm::radians(look.sun_height);
  style.sun = {std::cos(angle) * std::cos(height), std::sin(angle) * std::cos(height), std::sin(height), 0};
  const float daylight = style.fines != 0 ? kDaylightOnFines : kDaylight;
  style.sun_colour = {daylight * kSunShare * (1.F + 1.6F * look.warmth * kWarmTint), 0};
  style.sky_colour = {daylight * (1 - kSunShare) * (1.F - 1.2F * look.warmth * kWarmTint), 0};
  style.ground = {to_linear(unpack(ground_of(look))), 0};
  // Only a pour fills its frame. Any other picture has to match the plain border around it.
  style.pool = scene.snapshot.stats.pour ? (style.tones != 0 ? kPoolOnTones : kPool) * glm::vec2(style.sun)
                                         : glm::vec2(0);
  const Stage& stage = scene.snapshot.stage;
  const Size grid = light_grid(scene.snapshot);
  style.stage_min = stage.min;
  style.cells = {grid.width, grid.height};
  style.cells_per_height = style.cells / (stage.max - stage.min);
  for (int step = 0; step < kShadowSteps; ++step) {
    const float part = to_float(step + 1) / kShadowSteps;
    const float cells = kLongestShadow * part * (0.25F + 0.75F * part) * style.cells_per_height.y;
    const glm::vec2 offset =
        glm::round(glm::vec2(std::cos(angle), std::sin(angle)) * std::max(cells, to_float(step + 1)));
    style.shadow_steps[step] = {offset, style.cells_per_height.y / glm::length(offset), 0};
  }
  const bool sunlit_sand = look.lighting == Lighting::kSun && !scene.snapshot.boids;
  style.sun_angle = look.sun_angle;
  style.glints = sunlit_sand ? look.glints : 0;
  style.least_shadowed = sunlit_sand && style.fines == 0
                             ? kLeastShadowed / (look.drawn_size * scene.framing.extent.y)
                             : std::numeric_limits<float>::max();
  style.relief = look.relief;
  // Ripples would lie across a face.
  style.lump_height = scene.snapshot.stats.pour ? 2 * look.relief * kLumpHeight : 0;
  style.bloom = style.lit != 0 && style.lightbox == 0 ? look.bloom : 0;
  // A flat disc is lit from the upper left, so ink lies thickest opposite.
  const glm::vec2 highlight = glm::vec2(-0.3F, -0.42F) * (style.negative != 0 ? -1.F : 1.F);
  style.disc_light = {highlight, style.lit != 0 ? 0 : 0.4F * look.relief, 0};
}

void set_colours(const Look& look, Style& style) {
  static_assert(sizeof(style.shades) == kShades * sizeof(glm::vec4));
  const Shades shades = shades_of(look);
  for (int k = 0; k < kShades; ++k) {
    style.shades[k] = {style.lit != 0
                           ? to_linear(shades[k])
                           : inverted_if(style.negative != 0, graded_colour(shades[k], style.grade)),
                       0};
    style.mean_colour += style.shades[k] / to_float(kShades);
  }
  if (style.own_colours != 0) style.mean_colour = glm::vec4(style.lightbox != 0 ? 0.3F : 0.12F);
}

void set_material(const Scene& scene, Style& style) {
  Material& material = style.material;
  material.height = scene.framing.extent.y;
  material.origin = style.origin;
  material.spacing = std::max(kFineSpacing * material.height, kFinestSpacing);
  const float reach = (style.lightbox != 0 ? kLightboxReach : kParcelReach) * style.drawn_size *
                      style.mean_radius * material.height;
  material.reach = std::max(reach, 0.5F * material.spacing);
  material.density = style.lightbox != 0 ? 1.3F : 2.4F;
  material.shutter = style.shutter;
  style.parcel_opacity = reach * reach / (material.reach * material.reach);
  for (int k = 0; k < count_of(style.turns); ++k)
    style.turns[k] = {std::cos(kGoldenAngle * to_float(k)), std::sin(kGoldenAngle * to_float(k)), 0, 0};
  // The gaps between fines are as dark as those between grains, once they can be seen.
  style.gap_light = mix(0.3F, 0.8F, style.fines != 0 ? kFinestSpacing / material.spacing : 0);
  // A pixel that holds several fines shows their mean.
  style.fine_contrast = 1.1F * std::pow(kFineSpacing * material.height / material.spacing, 0.9F);
  const glm::vec3 pale(style.shades[kShades * 9 / 10]);
  const glm::vec3 dark(style.shades[kShades / 10]);
  material.tint =
      style.by_palette != 0 && style.lightbox == 0 ? (pale - dark) / (pale + dark + 1e-4F) : glm::vec3(0);
  // A camera resolves less colour than brightness.
  material.tint = glm::mix(glm::vec3(material.tint.g), material.tint, kFineColour);
  if (style.sunlit == 0) return;
  if (style.own_colours != 0) {
    material.tint = kDyeVariety * style.shade_variety;
    style.fine_contrast *= 1.25F;
    style.gap_light *= 0.7F;
  }
  const float angle = glm::radians(scene.look.sun_angle);
  material.to_sun = {std::cos(angle), -std::sin(angle)};
  style.roughness = scene.snapshot.stats.pour ? glm::length(glm::vec2(style.sun)) : 0;
}

}  // namespace

glm::vec3 to_linear(glm::vec3 colour) { return glm::convertSRGBToLinear(colour); }
glm::vec3 to_srgb(glm::vec3 light) { return glm::convertLinearToSRGB(light); }

glm::vec3 linear_colour(std::uint32_t colour) {
  static const std::array<float, 256> levels = [] {
    std::array<float, 256> linear{};
    for (int level = 0; level < 256; ++level) linear[level] = to_linear(glm::vec3(to_float(level) / 255)).r;
    return linear;
  }();
  return {levels[colour >> 16U & 255U], levels[colour >> 8U & 255U], levels[colour & 255U]};
}

Size light_grid(const Snapshot& snapshot) {
  const glm::vec2 sides = snapshot.stage.max - snapshot.stage.min;
  const float cell =
      std::max({2 * snapshot.stats.mean_radius, kFinestCell, std::sqrt(sides.x * sides.y / kMostCells)});
  const auto count = [cell](float side) {
    return kCellBlock * std::max(round_to_int(side / cell / to_float(kCellBlock)), 1);
  };
  return {count(sides.x), count(sides.y)};
}

Grade grade_of(const Look& look) { return {std::exp2(look.exposure), look.contrast, look.saturation}; }

Style style_of(const Scene& scene) {
  const Look& look = scene.look;
  const Framing& framing = scene.framing;
  Style style{};
  style.scale = {framing.extent.x / scene.snapshot.aspect, -framing.extent.y};
  style.origin = framing.to_pixels({0, 0}, scene.snapshot.aspect);
  style.picture_height = to_float(framing.size.height);
  style.mean_radius = scene.snapshot.stats.mean_radius;
  style.drawn_size = look.drawn_size;
  style.shutter = look.shutter;
  style.shade_variety = look.shade_variety;
  style.sheen = look.sheen;
  style.grade = grade_of(look);
  style.progress = scene.progress;
  const bool flat = look.lighting == Lighting::kFlat;
  style.dimming =
      flat && (scene.snapshot.annotated || !scene.snapshot.overlay.cells.empty()) ? kUnderOverlay : 1;
  style.lit = as_switch(!flat);
  style.sunlit = as_switch(look.lighting == Lighting::kSun);
  style.glowing = as_switch(look.lighting == Lighting::kGlow);
  style.lightbox = as_switch(look.lighting == Lighting::kLightbox);
  style.negative = as_switch(flat && darker_than_ground(look));
  style.boids = as_switch(scene.snapshot.boids);
  style.darts = as_switch(scene.snapshot.boids && look.boid_shape == BoidShape::kDart);
  style.balls = as_switch(look.grain_shape == GrainShape::kBall);
  style.fines = as_switch(look.fines && !scene.snapshot.boids &&
                          (style.lightbox != 0 || (style.sunlit != 0 && style.balls == 0)));
  style.tones = as_switch(scene.snapshot.tones && !scene.snapshot.dyed && !flat && style.lightbox == 0 &&
                          style.boids == 0 && look.colouring != Colouring::kPicture);
  style.by_speed = as_switch(look.colouring == Colouring::kSpeed);
  style.by_palette = as_switch(look.colouring == Colouring::kPalette);
  style.own_colours = as_switch(look.colouring == Colouring::kPicture);
  style.dyed = as_switch(scene.snapshot.dyed);
  style.closing = as_switch(scene.snapshot.closing);
  set_light(scene, style);
  set_colours(look, style);
  set_material(scene, style);
  return style;
}

}  // namespace sandreel
