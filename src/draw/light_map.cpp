#include "draw/light_map.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "field/splat.hpp"
#include "field/stencils.hpp"

namespace sandreel {
namespace {

// In heights.
constexpr float kShadowBlur = 0.011F;
constexpr float kWidestBlur = 0.045F;
constexpr float kLumpBlur = 0.022F;
constexpr float kLumpHeight = 0.035F;  // by which one stratum may stand out from another

constexpr float kSteepness = 2.2F;  // of each octave of the relief

int level_for(float blur, const Style& style) {
  return std::max(round_to_int(std::log2(blur * style.cells_per_height.y / Pyramid::kFirstBlur)), 0);
}

/// `light_at` takes a cell, and its place on the stage from -1 to 1.
template <typename LightAt>
void paint(Backdrop& backdrop, LightAt light_at) {
  const Size size = backdrop.size;
  backdrop.cells.resize(size.area());
  const glm::vec2 scale = 2.F / glm::vec2(size.width, size.height);
  each_cell(size, [&](int x, int y) {
    backdrop.cells[(size.height - 1 - y) * size.width + x] =
        light_at(x, y, (glm::vec2(x, y) + 0.5F) * scale - 1.F);
  });
}

}  // namespace

Relief::Relief(const Style& style)
    : weights(level_for(kWidestBlur, style) + 1),
      shadow_level(level_for(kShadowBlur, style)),
      lump_level(level_for(kLumpBlur, style)),
      lump_weight(style.relief * kLumpHeight * style.cells_per_height.y) {
  for (int level = 0; level < count_of(weights); ++level)
    weights[level] = style.relief * kSteepness * std::exp2(to_float(level));
}

void LightMap::splat_cover(const Scene& scene, std::span<const Particle> particles) {
  const glm::vec2 sides = scene.snapshot.stage.max - style.stage_min;
  std::array<std::vector<float>, 4> columns;
  for (const auto& [layer, body] : {std::pair{Layer::kHeld, &held_}, {Layer::kHeaped, &heap_}}) {
    for (std::vector<float>& column : columns) column.clear();
    for (const Particle& stepped : particles) {
      if (stepped.layer != layer) continue;
      const glm::vec2 at = interpolate(stepped, scene.progress).position - style.stage_min;
      if (at != glm::clamp(at, glm::vec2(0), sides)) continue;
      columns[0].push_back(at.x);
      columns[1].push_back(at.y);
      columns[2].push_back(cover_of(stepped.radius, stepped.opacity));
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
void LightMap::shade(Mass& body, const Relief& relief) {
  each_cell(size_, [&](int x, int y) { body.cover.row(y)[x] = std::min(body.cover.row(y)[x], 1.F); });
  const std::vector<float>& weights = relief.weights;
  pyramid_.build(body.cover, count_of(weights));
  pyramid_.sum(weights, height_);
  pyramid_.blurred(relief.shadow_level, body.soft);
  pyramid_.blurred(count_of(weights) - 1, body.wide);
  pyramid_.build(body.lumps, count_of(weights));
  pyramid_.blurred(relief.lump_level, body.lumps);
  stencils().combine(height_, 1, body.lumps, relief.lump_weight, height_);
  body.sun.reset(size_);

  const std::ptrdiff_t up = height_.stride();
  for (int y = 0; y < size_.height; ++y) {
    const float* height = height_.row(y);
    float* sun = body.sun.row(y);
    for (int x = 0; x < size_.width; ++x) {
      sun[x] = sun_on({(height[x + 1] - height[x - 1]) / 2, (height[x + up] - height[x - up]) / 2});
    }
  }
  body.sun.mirror_border();
}

/// The heap lies in front of the held sand, and that in front of the wall.
void LightMap::cast_shadows() {
  const glm::vec2 towards = to_the_caster();
  wall_sun_.reset(size_);
  each_cell(size_, [&](int x, int y) {
    const glm::vec2 caster = glm::vec2(x, y) + towards;
    const float open = past_heap(heap_.soft.interpolate(caster), heap_.wide.row(y)[x]);
    held_.sun.row(y)[x] *= open;
    wall_sun_.row(y)[x] = open * (1 - held_.soft.interpolate(caster));
  });
  held_.sun.mirror_border();
  wall_sun_.mirror_border();
}

void LightMap::survey(const Scene& scene, const Style& scene_style, std::span<const Particle> particles) {
  style = scene_style;
  size_ = light_grid(scene.snapshot);
  if (scene.look.lighting == Lighting::kGlow) return;
  splat_cover(scene, particles);
  if (scene.look.lighting != Lighting::kSun) return;
  const Relief relief(style);
  shade(held_, relief);
  shade(heap_, relief);
  cast_shadows();
  held_area = stencils().sum(held_.cover) / (style.cells_per_height.x * style.cells_per_height.y);
  poured_count = to_float(std::ranges::count(particles, Layer::kPoured, &Particle::layer));
}

void LightMap::spread_bloom(std::span<const Sprite> sprites) {
  const Size blocks{size_.width / kCellBlock, size_.height / kCellBlock};
  for (Grid& sent : sent_) sent.reset(blocks);
  for (const Sprite& sprite : sprites.first(style.bloom > 0 ? sprites.size() : 0)) {
    const glm::vec3 at = footprint_of(sprite);
    if (at.x < 0 || at.y < 0 || at.x >= to_float(blocks.width) || at.y >= to_float(blocks.height)) continue;
    const glm::ivec2 block(at);
    for (int channel = 0; channel < 3; ++channel)
      sent_[channel].row(block.y)[block.x] += at.z * sprite.colour[channel];
  }
  static_assert(kCellBlock == 4, "the grid is doubled twice");
  const std::array weights = bloom_weights(style.bloom);
  for (int channel = 0; channel < 3; ++channel) {
    bloom_pyramid_.build(sent_[channel], count_of(weights));
    bloom_pyramid_.sum(weights, sent_[channel]);
    halfway_.reset({size_.width / 2, size_.height / 2});
    stencils().prolong_add(sent_[channel], halfway_);
    halfway_.mirror_border();
    bloom_[channel].reset(size_);
    stencils().prolong_add(halfway_, bloom_[channel]);
  }
}

void LightMap::paint_backdrop(std::span<const Sprite> sprites, Backdrop& backdrop) {
  if (style.lightbox != 0) {
    const glm::vec3 absorption = absorption_of(style.mean_colour, style.grade);
    return paint(backdrop, [&](int x, int y, glm::vec2 place) {
      return lamp_light(place, held_.cover.row(y)[x], absorption);
    });
  }
  spread_bloom(sprites);
  const glm::vec3 unlit = graded(style.ground, style.grade);
  paint(backdrop, [&](int x, int y, glm::vec2 place) {
    const glm::vec3 bloom(bloom_[0].row(y)[x], bloom_[1].row(y)[x], bloom_[2].row(y)[x]);
    if (style.sunlit == 0) return unlit + bloom;
    return bloom + wall_light(place, both(&Mass::cover, x, y), both(&Mass::wide, x, y),
                              both(&Mass::sun, x, y), wall_sun_.row(y)[x]);
  });
}

void LightMap::paint_matte(float light, Backdrop& backdrop) const {
  const glm::vec3 absorption = absorption_of(style.mean_colour, style.grade);
  paint(backdrop, [&](int x, int y, glm::vec2 /*place*/) {
    if (style.lightbox != 0) return light * unscattered(held_.cover.row(y)[x], absorption);
    if (style.sunlit == 0) return glm::vec3(light);
    const glm::vec2 packed = packed_part(both(&Mass::cover, x, y));
    // Editors mix in sRGB.
    const float shown = std::pow(light_on_wall(both(&Mass::wide, x, y), wall_sun_.row(y)[x]), 1 / 2.2F);
    return glm::vec3(light * shown * (1 - std::max(packed.x, packed.y)));
  });
}

}  // namespace sandreel
