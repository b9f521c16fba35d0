#include "draw/light_map.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <vector>

#include "field/signed_distance.hpp"
#include "field/splat.hpp"
#include "field/stencils.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {
namespace {

// In heights.
constexpr float kSoftBlur = 0.011F;
constexpr float kWidestBlur = 0.03F;

constexpr int kRun = 128;
constexpr std::size_t kSplatted = 32768;  // particles at a time

/// Member by member, which can be vectorised.
Surface copy_of(const Surface& surface) {
  const auto& [uphill, bump, steepness, sun, sky, cover] = surface;
  return {{uphill.x, uphill.y}, {bump.x, bump.y}, steepness, sun, sky, cover};
}

/// `light_at` takes a cell, and its place on the stage from -1 to 1.
template <typename LightAt>
void paint(Backdrop& backdrop, LightAt light_at) {
  const Size size = backdrop.size;
  backdrop.cells.resize(size.area());
  const glm::vec2 scale = 2.F / glm::vec2(size.width, size.height);
  map_cells(size, [&](int x, int y) {
    backdrop.cells[(size.height - 1 - y) * size.width + x] =
        light_at(x, y, (glm::vec2(x, y) + 0.5F) * scale - 1.F);
  });
}

/// For each cell of a row, the steepest slope up to any of the cells that may shade it.
void march_row(const Style& style, const Grid& height, int y, float* horizon) {
  const int width = height.width();
  const float* here = height.row(y);
  std::fill_n(horizon, width, 0.F);
  for (const glm::vec4& step : style.shadow_steps) {
    const glm::ivec2 offset(step);
    const float nearness = step.z;
    if (y + offset.y < 0 || y + offset.y >= height.height()) continue;
    const float* there = height.row(y + offset.y);
    for (int x = std::max(-offset.x, 0); x < std::min(width, width - offset.x); ++x)
      horizon[x] = std::max(horizon[x], (there[x + offset.x] - here[x]) * nearness);
  }
}

}  // namespace

/// The rules with their own copy of the style. The compiler vectorises a loop over them only if it knows that
/// it may read that early, and that no store changes it.
struct LightMap::LocalRules {
  Style style;
  float held_area;
  const LightMap& map;

  [[nodiscard]] Surface surface_at(int body, glm::vec2 cells) const { return map.surface_at(body, cells); }
  [[nodiscard]] float air_cover_at(glm::vec2 cells) const { return map.air_cover_at(cells); }
#include "shaders/rules/light.glsl"
};

/// Calls `work(rules, left, y, count)` on runs of at most kRun cells of a row.
template <typename Work>
void LightMap::each_run(Size size, const Work& work) const {
  each_band(size, [&](int bottom, int top) {
    const auto run_all = [=, this, &work](int tones, int dyed) {
      LocalRules rules{style, held_area, *this};
      rules.style.tones = tones;
      rules.style.dyed = dyed;
      for (int y = bottom; y < top; ++y) {
        for (int left = 0; left < size.width; left += kRun)
          work(rules, left, y, std::min(kRun, size.width - left));
      }
    };
    // As constants, since a loop that asks for them is not vectorised either.
    assert(style.tones == 0 || style.dyed == 0);
    with_wide_vectors([&] {
      style.tones != 0 ? run_all(1, 0) : style.dyed != 0 ? run_all(0, 1) : run_all(0, 0);
    });
  });
}

Relief::Relief(const Style& style)
    : soft_level(style.sunlit == 0 ? 1 : Pyramid::level_for(kSoftBlur * style.cells_per_height.y)),
      wide_level(std::max(Pyramid::level_for(kWidestBlur * style.cells_per_height.y), soft_level)) {}

/// Adds to the bodies' covers and lumps, and to the air's cover, as they are before any blur.
void LightMap::splat_some(const Scene& scene, std::span<const Particle> particles) {
  constexpr int kAir = 2;
  for (auto& [x, y, cover, lumps] : points_) {
    for (std::vector<float>* column : {&x, &y, &cover, &lumps}) column->clear();
  }
  for (const Particle& stepped : particles) {
    const auto layer = static_cast<int>(stepped.layer);
    const glm::vec2 at = cell_of(scene, stepped);
    if (!is_within(at, glm::vec2(0), style.cells)) continue;
    const bool unbroken = is_unbroken(layer, stepped.id, stepped.age, stepped.lump, style.dyed != 0);
    const bool held = is_in_held_body(layer, unbroken);
    if (!held && (style.sunlit == 0 || (layer != kHeapedLayer && !covers_air(unbroken)))) continue;
    Points& points = points_[held ? kHeldBody : layer == kHeapedLayer ? kHeapBody : kAir];
    points.x.push_back(at.x);
    points.y.push_back(at.y);
    points.cover.push_back(cover_of(stepped.radius, stepped.opacity));
    points.lumps.push_back(points.cover.back() * rise_of(layer, stepped.id, stepped.lump, stepped.colour));
    if (!gap_colours_.empty() && (held || layer == kHeapedLayer))
      gap_colour(glm::ivec2(at) / kColourBlock) += gap_colour_of(layer, stepped.colour);
  }
  for (const int index : {kHeldBody, kHeapBody}) {
    Body& body = bodies_[index];
    const Points& points = points_[index];
    const glm::vec2 cells(body.cover.width(), body.cover.height());
    splat(points.x, points.y, points.cover, cells, body.cover);
    if (style.sunlit != 0) splat(points.x, points.y, points.lumps, cells, body.lumps);
  }
  Points& air = points_[kAir];
  for (float& cover : air.cover) cover /= kCellBlock * kCellBlock;
  splat(air.x, air.y, air.cover, style.cells, air_);
}

glm::vec2 LightMap::cell_of(const Scene& scene, const Particle& stepped) const {
  return (interpolate(stepped, scene.progress).position - style.stage_min) * style.cells_per_height;
}

void LightMap::splat_covers(const Scene& scene, std::span<const Particle> particles) {
  float top = 0;
  held_area = 0;
  for (const Particle& particle : particles) {
    if (particle.layer == Layer::kHeld) held_area += cover_of(particle.radius, particle.opacity);
    if (particle.layer == Layer::kHeaped) top = std::max(top, cell_of(scene, particle).y);
  }
  held_area /= style.cells_per_height.x * style.cells_per_height.y;
  const int heap_rows =
      std::min(round_to_int(top + 4 * kWidestBlur * style.cells_per_height.y) + 4, size_.height);

  std::vector<Grid*> blurred{&bodies_[kHeldBody].cover};
  if (style.sunlit != 0)
    blurred.insert(blurred.end(),
                   {&bodies_[kHeldBody].lumps, &bodies_[kHeapBody].cover, &bodies_[kHeapBody].lumps});
  for (int k = 0; k < count_of(blurred); ++k)
    blurred[k]->reset({size_.width, k < 2 ? size_.height : heap_rows});
  air_.reset({size_.width / kCellBlock, size_.height / kCellBlock});
  const bool coloured = style.own_colours != 0 && style.sunlit != 0;
  gap_colours_.assign(coloured ? size_.area() / (kColourBlock * kColourBlock) : 0, glm::vec4(0));

  for (std::size_t first = 0; first < particles.size(); first += kSplatted)
    splat_some(scene, particles.subspan(first, std::min(kSplatted, particles.size() - first)));

  air_.fold_border();
  air_.mirror_border();
  for (Grid* grid : blurred) {
    grid->fold_border();
    grid->mirror_border();
    raw_.resize(grid->size());
    stencils().blur(*grid, raw_);
    std::swap(raw_, *grid);
    grid->mirror_border();
  }
}

/// Leaves the soft cover in `soft_`.
void LightMap::blur_cover(Body& body) {
  map_cells(body.cover.size(), [&](int x, int y) {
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
  map_cells(size_, [&](int x, int y) { cover.row(y)[x] = spread_cover(cover.row(y)[x], soft_.row(y)[x]); });
  cover.mirror_border();
}

void LightMap::find_crests(Body& body) {
  raw_.resize(size_);
  map_cells(size_,
            [&](int x, int y) { raw_.row(y)[x] = is_inside(body.cover.row(y)[x], soft_.row(y)[x]) ? 1 : 0; });
  body.depth = signed_distance(raw_);
  map_cells(size_, [&](int x, int y) {
    float& depth = body.depth.row(y)[x];
    depth = depth_for(0.5F - depth);
  });
}

void LightMap::raise_tones(Body& body) {
  body.depth.reset(size_);
  map_cells(size_, [&](int x, int y) { body.depth.row(y)[x] = depth_of_tone(soft_.row(y)[x]); });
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
  map_cells({width, rows}, [&](int x, int y) {
    const glm::vec2 at = (glm::vec2(x, y) + 0.5F) * cell;
    if (depth_in_heap(range[x], at.y) == 0) return;
    const float column = ridge_column(at, range[x]);
    const auto left = static_cast<int>(column);
    body.depth.row(y)[x] = depth_in_heap(mix(range[left], range[left + 1], column - to_float(left)), at.y);
  });
}

void LightMap::find_horizons(const Body& body) {
  const auto [width, rows] = body.cover.size();
  height_.resize({width, rows});
  map_cells({width, rows}, [&](int x, int y) {
    height_.row(y)[x] = height_of(body.depth.row(y)[x], body.cover.row(y)[x], body.lumps.row(y)[x]);
  });
  raw_.resize({width, rows});
  each_band(raw_.size(), [this](int bottom, int top) {
    for (int y = bottom; y < top; ++y)
      with_wide_vectors([=, this] { march_row(style, height_, y, raw_.row(y)); });
  });
  raw_.mirror_border();
  horizon_.resize({width, rows});
  stencils().blur(raw_, horizon_);
}

void LightMap::map_surfaces(int body) {
  Body& mapped = bodies_[body];
  raw_.reset(mapped.depth.size());
  mapped.depth.mirror_border();
  map_cells(raw_.size(), [&](int x, int y) {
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
  static constexpr std::array<float, kRun> kAboveHeap{};
  each_run(mapped.cover.size(), [&, body](const LocalRules& rules, int left, int y, int count) {
    const std::ptrdiff_t up = mapped.depth.stride();
    const auto gradient = [up](const float* cell) {
      return glm::vec2(cell[1] - cell[-1], cell[up] - cell[-up]) / 2.F;
    };
    const float* depth = mapped.depth.row(y) + left;
    const float* lumps = mapped.lumps.row(y) + left;
    const float* horizon = horizon_.row(y) + left;
    const float* cover = mapped.cover.row(y) + left;
    const float* wide = mapped.wide.row(y) + left;
    const float* wide_heap = y < heap.height() ? heap.row(y) + left : kAboveHeap.data();
    std::array<Surface, kRun> surfaces;
    const auto find_all = [&](int constant_body) {
      for (int k = 0; k < count; ++k)
        surfaces[k] = rules.surface_of(constant_body, gradient(depth + k), gradient(lumps + k), depth[k],
                                       horizon[k], cover[k], {wide[k], wide_heap[k]});
    };
    body == kHeapBody ? find_all(kHeapBody) : find_all(kHeldBody);
    std::copy_n(surfaces.begin(), count, &mapped.surfaces[y * size_.width + left]);
  });
}

void LightMap::survey(const Scene& scene, const Style& scene_style, std::span<const Particle> particles) {
  style = scene_style;
  size_ = light_grid(scene.snapshot);
  if (style.glowing != 0 && style.tones == 0) return;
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

void LightMap::paint_wall(Backdrop& backdrop) {
  backdrop.cells.resize(size_.area());
  const glm::vec2 scale = 2.F / style.cells;
  each_run(size_, [&, scale](const LocalRules& rules, int left, int y, int count) {
    std::array<float, kRun> air;
    std::array<std::array<float, kRun>, 3> sand;
    for (int k = 0; k < count; ++k) air[k] = rules.air_before(glm::vec2(left + k, y) + 0.5F);
    for (int k = 0; k < count; ++k) {
      const glm::vec3 colour = sand_at(left + k, y);
      for (int channel = 0; channel < 3; ++channel) sand[channel][k] = colour[channel];
    }
    const Surface* held = &bodies_[kHeldBody].surfaces[y * size_.width + left];
    std::array<glm::vec4, kRun> lights;
    const auto light_all = [&](auto heap_at) {
      for (int k = 0; k < count; ++k)
        lights[k] =
            rules.wall_light((glm::vec2(left + k, y) + 0.5F) * scale - 1.F,
                             {sand[0][k], sand[1][k], sand[2][k]}, air[k], copy_of(held[k]), heap_at(k));
    };
    if (y < bodies_[kHeapBody].cover.height()) {
      light_all(
          [heap = &bodies_[kHeapBody].surfaces[y * size_.width + left]](int k) { return copy_of(heap[k]); });
    } else {
      light_all([](int /*k*/) { return Surface{}; });
    }
    glm::vec4* cells = &backdrop.cells[(size_.height - 1 - y) * size_.width + left];
    for (int k = 0; k < count; ++k) cells[k] = {graded(lights[k], rules.style.grade), lights[k].w};
  });
}

void LightMap::paint_backdrop(std::span<const SpriteGroup> groups, Backdrop& backdrop) {
  if (style.lightbox != 0) {
    const glm::vec3 absorption = absorption_of(style.mean_colour, style.grade);
    return paint(backdrop, [&](int x, int y, glm::vec2 place) {
      return glm::vec4(lamp_light(place, bodies_[kHeldBody].cover.row(y)[x], absorption), 0);
    });
  }
  if (style.sunlit != 0) {
    paint_wall(backdrop);
  } else {
    backdrop.cells.assign(size_.area(), {graded(style.ground, style.grade), 0});
  }
  if (style.bloom == 0) return;
  spread_bloom(groups);
  map_cells(size_, [&](int x, int y) {
    backdrop.cells[(size_.height - 1 - y) * size_.width + x] +=
        glm::vec4(bloom_[0].row(y)[x], bloom_[1].row(y)[x], bloom_[2].row(y)[x], 0);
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
