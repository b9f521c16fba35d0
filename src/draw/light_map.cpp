#include "draw/light_map.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "field/splat.hpp"
#include "field/stencils.hpp"

namespace sandreel {
namespace {

// In heights. A cell is about a grain wide.
constexpr float kFinestCell = 1.F / 320;
constexpr float kShadowBlur = 0.011F;
constexpr float kWidestBlur = 0.045F;
constexpr float kSandDepth = 0.02F;  // how far it stands out from the wall
constexpr float kLumpBlur = 0.022F;
constexpr float kLumpHeight = 0.035F;  // by which one stratum may stand out from another
constexpr float kMostCells = 250000;

constexpr float kPackedCover = 0.7F;  // of the area
constexpr float kSteepness = 2.2F;    // of each octave of the relief
constexpr float kBrightestSlope = 1.9F;

constexpr float kDaylight = 0.78F;  // leaves room above for slopes that face the sun
constexpr float kSunShare = 0.66F;  // of the light on a flat, open wall; the rest is the sky's
constexpr glm::vec3 kWarmTint(0.11F, 0.02F, -0.24F);
constexpr float kSkyHidden = 0.55F;  // from what lies beside thick sand

// Beside a picture that covers this much of the stage, loose sand has only so much of its light.
constexpr float kPlainPicture = 0.012F;
constexpr float kFallingLight = 0.15F;
constexpr float kTrickleLight = 0.5F;
constexpr float kCurtainArea = 0.12F;  // square heights: so much poured sand is as dim as falling sand
constexpr float kHeapLight = 0.42F;
constexpr float kLoneHeapLight = 0.8F;  // with no picture

constexpr float kBounce = 0.3F;  // the light in the gaps between packed grains, over theirs

float saturate(float value) { return std::clamp(value, 0.F, 1.F); }

}  // namespace

int LightMap::level_for(float blur) const {
  return std::max(round_to_int(std::log2(blur * cells_per_height_.y / Pyramid::kFirstBlur)), 0);
}

void LightMap::lay_grid(const Scene& scene) {
  stage_ = scene.snapshot.stage;
  const glm::vec2 sides = stage_.max - stage_.min;
  const float cell = std::max(
      {2 * scene.snapshot.stats.mean_radius, kFinestCell, std::sqrt(sides.x * sides.y / kMostCells)});
  const auto count = [cell](float side) {
    return kCellBlock * std::max(round_to_int(side / cell / to_float(kCellBlock)), 1);
  };
  size_ = {count(sides.x), count(sides.y)};
  cells_per_height_ = glm::vec2(size_.width, size_.height) / sides;
}

void LightMap::splat_cover(std::span<const Particle> particles, float progress) {
  const glm::vec2 sides = stage_.max - stage_.min;
  const float scale = std::numbers::pi_v<float> * cells_per_height_.x * cells_per_height_.y / kPackedCover;
  std::array<std::vector<float>, 4> columns;
  for (const auto& [layer, body] : {std::pair{Layer::kHeld, &held_}, {Layer::kHeaped, &heap_}}) {
    for (std::vector<float>& column : columns) column.clear();
    for (const Particle& stepped : particles) {
      if (stepped.layer != layer) continue;
      const glm::vec2 at = interpolate(stepped, progress).position - stage_.min;
      if (at != glm::clamp(at, glm::vec2(0), sides)) continue;
      columns[0].push_back(at.x);
      columns[1].push_back(at.y);
      columns[2].push_back(scale * stepped.radius * stepped.radius * stepped.opacity);
      columns[3].push_back(columns[2].back() * (stepped.stratum - 0.5F));
    }
    body->lumps.reset(size_);
    splat(columns[0], columns[1], columns[3], sides, body->lumps);
    body->lumps.fold_border();
    height_.reset(size_);
    splat(columns[0], columns[1], columns[2], sides, height_);
    height_.fold_border();
    height_.mirror_border();
    body->cover.reset(size_);
    stencils().blur(height_, body->cover);
    body->cover.mirror_border();
  }
}

/// The cover at each width of blur, summed, is a height: so a figure is a rounded body.
void LightMap::shade(Body& body, float relief) {
  each_cell(size_, [&](int x, int y) { body.cover.row(y)[x] = std::min(body.cover.row(y)[x], 1.F); });
  std::vector<float> weights(level_for(kWidestBlur) + 1);
  for (int level = 0; level < count_of(weights); ++level)
    weights[level] = relief * kSteepness * std::exp2(to_float(level));
  pyramid_.build(body.cover, count_of(weights));
  pyramid_.sum(weights, height_);
  pyramid_.blurred(level_for(kShadowBlur), body.soft);
  pyramid_.blurred(count_of(weights) - 1, body.wide);
  pyramid_.build(body.lumps, count_of(weights));
  pyramid_.blurred(level_for(kLumpBlur), body.lumps);
  stencils().combine(height_, 1, body.lumps, relief * kLumpHeight * cells_per_height_.y, height_);
  body.sun.reset(size_);
  const glm::vec2 slant = glm::vec2(to_the_sun_) / to_the_sun_.z;
  const std::ptrdiff_t up = height_.stride();
  for (int y = 0; y < size_.height; ++y) {
    const float* height = height_.row(y);
    float* sun = body.sun.row(y);
    for (int x = 0; x < size_.width; ++x) {
      const float across = (height[x + 1] - height[x - 1]) / 2;
      const float upward = (height[x + up] - height[x - up]) / 2;
      const float facing =
          (1 - across * slant.x - upward * slant.y) / std::sqrt(1 + across * across + upward * upward);
      sun[x] = std::min(std::max(facing, 0.F), kBrightestSlope);
    }
  }
  body.sun.mirror_border();
}

/// The heap lies in front of the held sand, and that in front of the wall.
void LightMap::cast_shadows() {
  const glm::vec2 towards = glm::vec2(to_the_sun_) / to_the_sun_.z * kSandDepth * cells_per_height_ + 0.5F;
  wall_sun_.reset(size_);
  each_cell(size_, [&](int x, int y) {
    const glm::vec2 caster = glm::vec2(x, y) + towards;
    const float past_heap = (1 - heap_.soft.interpolate(caster)) * (1 - kSkyHidden * heap_.wide.row(y)[x]);
    held_.sun.row(y)[x] *= past_heap;
    wall_sun_.row(y)[x] = past_heap * (1 - held_.soft.interpolate(caster));
  });
  held_.sun.mirror_border();
  wall_sun_.mirror_border();
}

void LightMap::survey(const Scene& scene, std::span<const Particle> particles) {
  const Look& look = scene.look;
  const float angle = glm::radians(look.sun_angle);
  const float height = glm::radians(look.sun_height);
  to_the_sun_ = {std::cos(angle) * std::cos(height), std::sin(angle) * std::cos(height), std::sin(height)};
  sun_colour_ = kDaylight * kSunShare * (1.F + 1.6F * look.warmth * kWarmTint);
  sky_colour_ = kDaylight * (1 - kSunShare) * (1.F - 1.6F * look.warmth * kWarmTint);
  lay_grid(scene);
  if (look.lighting == Lighting::kGlow) return;
  splat_cover(particles, scene.progress);
  if (look.lighting != Lighting::kSun) return;
  shade(held_, look.relief);
  shade(heap_, look.relief);
  cast_shadows();
  const float area = stencils().sum(held_.cover) / (cells_per_height_.x * cells_per_height_.y);
  shade_of_picture_ = saturate(area / kPlainPicture);
  const float radius = scene.snapshot.stats.mean_radius;
  const float poured = to_float(std::ranges::count(particles, Layer::kPoured, &Particle::layer)) *
                       std::numbers::pi_v<float> * radius * radius;
  poured_light_ = mix(kTrickleLight, kFallingLight, saturate(poured / kCurtainArea));
}

float LightMap::heap_light() const { return mix(kLoneHeapLight, kHeapLight, shade_of_picture_); }

Illumination LightMap::at(glm::vec2 position, Layer layer) const {
  const glm::vec2 cells = in_cells(position);
  // Half of the dimming lets the wall show through, or pale sand would turn grey.
  const auto lit = [this](float sun, float dimming) {
    const float half = std::sqrt(mix(1, dimming, shade_of_picture_));
    return Illumination{(sky_colour_ + sun * sun_colour_) * half, sun, std::min(half, 1.F)};
  };
  switch (layer) {
    case Layer::kHeld: return lit(held_.sun.interpolate(cells), 1);
    case Layer::kPoured: return lit(1, mix(poured_light_, 1.25F, held_.soft.interpolate(cells)));
    case Layer::kFalling: return lit(wall_sun_.interpolate(cells), kFallingLight);
    default: {
      const float sun = heap_.sun.interpolate(cells);
      return {(sky_colour_ + sun * sun_colour_) * heap_light(), sun};
    }
  }
}

glm::vec3 LightMap::behind(int x, int y, glm::vec3 wall, glm::vec3 sand) const {
  const auto here = [=](const Grid& grid) { return grid.row(y)[x]; };
  const float sky = 1 - kSkyHidden * std::max(here(held_.wide), here(heap_.wide));
  const float held = saturate(2.5F * here(held_.cover) - 1.5F);
  const float heaped = saturate(2.5F * here(heap_.cover) - 1.5F);
  const float sun = mix(here(held_.sun), here(heap_.sun) * heap_light(), heaped);
  return glm::mix(wall * (kSunShare * here(wall_sun_) + (1 - kSunShare) * sky),
                  kBounce * sand * (sky_colour_ + sun * sun_colour_), std::max(held, heaped));
}

}  // namespace sandreel
