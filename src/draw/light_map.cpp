#include "draw/light_map.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "field/signed_distance.hpp"
#include "field/splat.hpp"
#include "field/stencils.hpp"

namespace sandreel {
namespace {

// In heights.
constexpr float kSoftBlur = 0.011F;
constexpr float kWidestBlur = 0.03F;

int level_for(float blur, const Style& style) {
  return std::max(round_to_int(std::log2(blur * style.cells_per_height.y / Pyramid::kFirstBlur)), 0);
}

/// `light_at` takes a cell, and its place on the stage from -1 to 1.
template <typename LightAt>
void paint(Backdrop& backdrop, LightAt light_at) {
  const Size size = backdrop.size;
  backdrop.cells.resize(size.area());
  const glm::vec2 scale = 2.F / glm::vec2(size.width, size.height);
  each_band(size, [&](int bottom, int top) {
    for (int y = bottom; y < top; ++y) {
      glm::vec4* cells = &backdrop.cells[static_cast<std::size_t>(size.height - 1 - y) * size.width];
      for (int x = 0; x < size.width; ++x) cells[x] = light_at(x, y, (glm::vec2(x, y) + 0.5F) * scale - 1.F);
    }
  });
}

}  // namespace

Relief::Relief(const Style& style)
    : soft_level(style.sunlit == 0 ? 1 : level_for(kSoftBlur, style)),
      wide_level(std::max(level_for(kWidestBlur, style), soft_level)) {}

void LightMap::splat_covers(const Scene& scene, std::span<const Particle> particles) {
  constexpr int kAir = 2;
  for (auto& [x, y, cover, lumps] : points_) {
    for (std::vector<float>* column : {&x, &y, &cover, &lumps}) column->clear();
  }
  const bool coloured = style.own_colours != 0 && style.sunlit != 0;
  gap_colours_.assign(coloured ? size_.area() / (kColourBlock * kColourBlock) : 0, glm::vec4(0));
  for (const Particle& stepped : particles) {
    const auto layer = static_cast<int>(stepped.layer);
    const glm::vec2 at =
        (interpolate(stepped, scene.progress).position - style.stage_min) * style.cells_per_height;
    if (at != glm::clamp(at, glm::vec2(0), style.cells)) continue;
    const bool unbroken = is_unbroken(layer, stepped.id, stepped.age, stepped.lump, style.dyed != 0);
    const bool held = is_in_held_body(layer, unbroken);
    if (!held && layer != kHeapedLayer && !covers_air(unbroken)) continue;
    Points& points = points_[held ? kHeldBody : layer == kHeapedLayer ? kHeapBody : kAir];
    points.x.push_back(at.x);
    points.y.push_back(at.y);
    points.cover.push_back(cover_of(stepped.radius, stepped.opacity));
    points.lumps.push_back(points.cover.back() * rise_of(layer, stepped.id, stepped.lump, stepped.colour));
    if (coloured && (held || layer == kHeapedLayer))
      gap_colour(glm::ivec2(at) / kColourBlock) += gap_colour_of(layer, stepped.colour);
  }
  splat_body(bodies_[kHeldBody], points_[kHeldBody], size_);
  if (style.sunlit == 0) return;

  const std::vector<float>& heaped = points_[kHeapBody].y;
  const float top =
      (heaped.empty() ? 0 : std::ranges::max(heaped)) + 4 * kWidestBlur * style.cells_per_height.y;
  splat_body(bodies_[kHeapBody], points_[kHeapBody],
             {size_.width, std::min(round_to_int(top) + 4, size_.height)});

  Points& air = points_[kAir];
  for (float& cover : air.cover) cover /= kCellBlock * kCellBlock;
  air_.reset({size_.width / kCellBlock, size_.height / kCellBlock});
  splat(air.x, air.y, air.cover, style.cells, air_);
  air_.fold_border();
  air_.mirror_border();
}

void LightMap::splat_body(Body& body, const Points& points, Size size) {
  for (const auto& [amounts, grid] : {std::pair{&points.cover, &body.cover}, {&points.lumps, &body.lumps}}) {
    if (grid == &body.lumps && style.sunlit == 0) return;
    raw_.reset(size);
    splat(points.x, points.y, *amounts, {size.width, size.height}, raw_);
    raw_.fold_border();
    raw_.mirror_border();
    grid->reset(size);
    stencils().blur(raw_, *grid);
    grid->mirror_border();
  }
}

/// Leaves the soft cover in `soft_`.
void LightMap::blur_cover(Body& body) {
  each_cell(body.cover.size(), [&](int x, int y) {
    float& cover = body.cover.row(y)[x];
    body.lumps.row(y)[x] = lump_of(body.lumps.row(y)[x], cover);
    cover = std::min(cover, 1.F);
  });
  body.lumps.mirror_border();
  const Relief relief(style);
  pyramid_.build(body.cover, relief.wide_level + 1);
  pyramid_.blurred(relief.soft_level, soft_);
  pyramid_.blurred(relief.wide_level, body.wide);
}

void LightMap::spread_thin_sand() {
  if (style.fines == 0 && style.tones == 0) return;
  Grid& cover = bodies_[kHeldBody].cover;
  const int level = Relief(style).soft_level;
  pyramid_.build(cover, level + 1);
  pyramid_.blurred(level, soft_);
  each_cell(size_, [&](int x, int y) { cover.row(y)[x] = spread_cover(cover.row(y)[x], soft_.row(y)[x]); });
  cover.mirror_border();
}

void LightMap::find_crests(Body& body) {
  raw_.reset(size_);
  each_cell(size_,
            [&](int x, int y) { raw_.row(y)[x] = is_inside(body.cover.row(y)[x], soft_.row(y)[x]) ? 1 : 0; });
  body.depth = signed_distance(raw_);
  each_cell(size_, [&](int x, int y) {
    float& depth = body.depth.row(y)[x];
    depth = depth_for(0.5F - depth);
  });
}

void LightMap::raise_tones(Body& body) {
  body.depth.reset(size_);
  each_cell(size_, [&](int x, int y) { body.depth.row(y)[x] = depth_of_tone(soft_.row(y)[x]); });
}

void LightMap::find_ridges(Body& body) {
  const auto [width, rows] = body.cover.size();
  const glm::vec2 cell = 1.F / style.cells_per_height;
  std::vector<float> skyline(width);
  each_cell({width, rows}, [&](int x, int y) {
    skyline[x] += skyline_cover(soft_.row(y)[x], body.wide.row(y)[x]) * cell.y;
  });
  const int reach = static_cast<int>(kWidestDune * style.cells_per_height.x);
  std::vector<float> range(width);
  for (int x = 0; x < width; ++x) {
    for (int other = std::max(x - reach, 0); other <= std::min(x + reach, width - 1); ++other)
      range[x] = std::max(range[x], range_under(skyline[other], to_float(other - x) * cell.x));
  }
  body.depth.reset({width, rows});
  each_cell({width, rows}, [&](int x, int y) {
    const glm::vec2 at = (glm::vec2(x, y) + 0.5F) * cell;
    if (depth_in_heap(range[x], at.y) == 0) return;
    const float column = ridge_column(at, range[x]);
    const auto left = static_cast<int>(column);
    body.depth.row(y)[x] = depth_in_heap(mix(range[left], range[left + 1], column - to_float(left)), at.y);
  });
}

void LightMap::find_horizons(const Body& body) {
  const auto [width, rows] = body.cover.size();
  height_.reset({width, rows});
  each_cell({width, rows}, [&](int x, int y) {
    height_.row(y)[x] = height_of(body.depth.row(y)[x], body.cover.row(y)[x], body.lumps.row(y)[x]);
  });
  raw_.reset({width, rows});
  for (const glm::vec4& step : style.shadow_steps) {
    const glm::ivec2 offset(step);
    const float nearness = step.z;
    for (int y = std::max(-offset.y, 0); y < std::min(rows, rows - offset.y); ++y) {
      float* horizon = raw_.row(y);
      const float* here = height_.row(y);
      const float* there = height_.row(y + offset.y);
      for (int x = std::max(-offset.x, 0); x < std::min(width, width - offset.x); ++x)
        horizon[x] = std::max(horizon[x], (there[x + offset.x] - here[x]) * nearness);
    }
  }
  raw_.mirror_border();
  horizon_.reset({width, rows});
  stencils().blur(raw_, horizon_);
}

void LightMap::map_surfaces(int body) {
  Body& mapped = bodies_[body];
  raw_.reset(mapped.depth.size());
  mapped.depth.mirror_border();
  each_cell(raw_.size(), [&](int x, int y) {
    const float depth = mapped.depth.row(y)[x];
    if (depth > 0)
      raw_.row(y)[x] =
          mapped.depth.interpolate(glm::vec2(x, y) + 0.5F + wandering(body, depth, mapped.lumps.row(y)[x]));
  });
  std::swap(raw_, mapped.depth);
  for (const auto& [from, to] : {std::pair{&mapped.depth, &raw_}, {&raw_, &mapped.depth}}) {
    from->mirror_border();
    stencils().blur(*from, *to);
  }
  mapped.depth.mirror_border();
  find_horizons(mapped);
  const Grid& heap = bodies_[kHeapBody].wide;
  mapped.surfaces.resize(mapped.cover.size().area());
  each_cell(mapped.cover.size(), [&](int x, int y) {
    const auto gradient = [x, y](const Grid& grid) {
      return glm::vec2(grid.row(y)[x + 1] - grid.row(y)[x - 1], grid.row(y + 1)[x] - grid.row(y - 1)[x]) /
             2.F;
    };
    mapped.surfaces[y * size_.width + x] = surface_of(
        body, gradient(mapped.depth), gradient(mapped.lumps), mapped.depth.row(y)[x], horizon_.row(y)[x],
        mapped.cover.row(y)[x], {mapped.wide.row(y)[x], y < heap.height() ? heap.row(y)[x] : 0});
  });
}

void LightMap::survey(const Scene& scene, const Style& scene_style, std::span<const Particle> particles) {
  style = scene_style;
  size_ = light_grid(scene.snapshot);
  if (style.glowing != 0 && style.tones == 0) return;
  held_area = 0;
  for (const Particle& particle : particles)
    held_area += particle.layer == Layer::kHeld ? cover_of(particle.radius, particle.opacity) : 0;
  held_area /= style.cells_per_height.x * style.cells_per_height.y;
  splat_covers(scene, particles);
  if (style.sunlit == 0) return spread_thin_sand();
  blur_cover(bodies_[kHeapBody]);
  find_ridges(bodies_[kHeapBody]);
  map_surfaces(kHeapBody);
  blur_cover(bodies_[kHeldBody]);
  style.tones != 0 ? raise_tones(bodies_[kHeldBody]) : find_crests(bodies_[kHeldBody]);
  map_surfaces(kHeldBody);
}

void LightMap::spread_bloom(std::span<const SpriteGroup> groups) {
  const Size blocks{size_.width / kCellBlock, size_.height / kCellBlock};
  for (Grid& sent : sent_) sent.reset(blocks);
  for (const SpriteGroup& group : groups) {
    for (const Sprite& sprite : group.sprites) {
      const glm::vec3 at = footprint_of(sprite);
      if (at.x < 0 || at.y < 0 || at.x >= to_float(blocks.width) || at.y >= to_float(blocks.height)) continue;
      const glm::ivec2 block(at);
      for (int channel = 0; channel < 3; ++channel)
        sent_[channel].row(block.y)[block.x] += at.z * sprite.colour[channel];
    }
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

glm::vec4& LightMap::gap_colour(glm::ivec2 block) {
  const glm::ivec2 blocks = glm::ivec2(size_.width, size_.height) / kColourBlock;
  block = glm::clamp(block, glm::ivec2(0), blocks - 1);
  return gap_colours_[block.y * blocks.x + block.x];
}

glm::vec3 LightMap::sand_at(int x, int y) {
  if (gap_colours_.empty()) return style.mean_colour;
  const glm::ivec2 near = glm::ivec2(x, y) / kColourBlock;
  const glm::ivec2 far = near + 2 * glm::ivec2(x % 2, y % 2) - 1;
  return gap_colour_from(glm::mix(glm::mix(gap_colour(near), gap_colour({far.x, near.y}), 0.25F),
                                  glm::mix(gap_colour({near.x, far.y}), gap_colour(far), 0.25F), 0.25F));
}

void LightMap::paint_backdrop(std::span<const SpriteGroup> groups, Backdrop& backdrop) {
  if (style.lightbox != 0) {
    const glm::vec3 absorption = absorption_of(style.mean_colour, style.grade);
    return paint(backdrop, [&](int x, int y, glm::vec2 place) {
      return glm::vec4(lamp_light(place, bodies_[kHeldBody].cover.row(y)[x], absorption), 0);
    });
  }
  if (style.bloom > 0) spread_bloom(groups);
  const glm::vec3 unlit = graded(style.ground, style.grade);
  paint(backdrop, [&](int x, int y, glm::vec2 place) {
    glm::vec4 bloom(0);
    if (style.bloom > 0) bloom = {bloom_[0].row(y)[x], bloom_[1].row(y)[x], bloom_[2].row(y)[x], 0};
    if (style.sunlit == 0) return glm::vec4(unlit, 0) + bloom;
    return bloom + wall_light(place, sand_at(x, y), surface_in(kHeldBody, x, y), surface_in(kHeapBody, x, y));
  });
}

void LightMap::paint_matte(float light, Backdrop& backdrop) const {
  const glm::vec3 absorption = absorption_of(style.mean_colour, style.grade);
  paint(backdrop, [&](int x, int y, glm::vec2 /*place*/) {
    if (style.lightbox != 0)
      return glm::vec4(light * unscattered(bodies_[kHeldBody].cover.row(y)[x], absorption), 0);
    if (style.sunlit == 0) return glm::vec4(glm::vec3(light), 0);
    const Surface held = surface_in(kHeldBody, x, y);
    const float packed = std::max(hidden_by_held(held.cover), packed_part(surface_in(kHeapBody, x, y).cover));
    // Editors mix in sRGB.
    return glm::vec4(glm::vec3(light * std::pow(light_on_wall(held.sun, held.sky), 1 / 2.2F) * (1 - packed)),
                     0);
  });
}

}  // namespace sandreel
