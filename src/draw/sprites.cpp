#include "draw/sprites.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <vector>

#include "draw/overlay.hpp"
#include "draw/palettes.hpp"
#include "params/colours.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {
namespace {

constexpr int kGroup = 2048;  // particles
constexpr int kMinFlatPiece = 32768;
constexpr int kChunk = 128;

/// The rules of sprites, with what they need of the CPU.
template <bool kLit>
struct SpriteRules {
  const Style& style;
  const LightMap& light;
  const HostParticles& host;
  Sprites& sprites;

  static constexpr bool is_lit() { return kLit; }
  [[nodiscard, gnu::always_inline]] Illumination sunlight_at(vec2 position, int layer, bool unbroken) const {
    return light.sunlight_at(position, layer, unbroken);
  }
  [[nodiscard]] float cover_at(int body, vec2 position) const { return light.cover_at(body, position); }
  [[nodiscard]] vec2 trail_offset(int index, int point) const {
    return host.trails[index][point] - host.particles[index].position;
  }

  /// Member by member: to read a whole copy of what was just made would stall the processor.
  void put(int place, const Sprite& sprite) const {
    const auto& [colour, opacity, sun, radius, head, heading, form, stretch, shape] = sprite;
    sprites[place] = {{colour.r, colour.g, colour.b},
                      opacity,
                      {sun.x, sun.y, sun.z},
                      radius,
                      {head.x, head.y},
                      {heading.x, heading.y},
                      {form.x, form.y},
                      stretch,
                      shape};
  }

#include "shaders/rules/paint.glsl"

#include "shaders/rules/grains.glsl"

#include "shaders/rules/fines.glsl"

#include "shaders/rules/sprites.glsl"
};

/// Puts the trails of the particles [begin, end) in place of all sprites.
template <bool kLit>
void put_trails(const SpriteRules<kLit>& rules, int begin, int end) {
  rules.sprites.resize(std::size_t{kTrailPieces} * (end - begin));
  int place = 0;
  for (int k = begin; k < end; ++k)
    place = rules.put_trail(interpolate(rules.host.particles[k], rules.style.progress), k, place);
  rules.sprites.resize(place);
}

/// Trails lie behind all else, at 0.
std::uint16_t depth_in_batch(const Particle& particle, bool dyed) {
  constexpr int kInLayer = SpriteGroup::kDepths / 4;
  return static_cast<std::uint16_t>(1 + kInLayer * place_of_layer(static_cast<int>(particle.layer), dyed) +
                                    static_cast<int>(depth_of(particle.id) * (kInLayer - 2)));
}

/// Appends the sprites of those of the particles [begin, end) that may be seen within `view`.
void put_lit_chunk(const SpriteRules<true>& rules, Stage view, int begin, int end, SpriteGroup& group) {
  const auto particle_at = [&](int k) { return interpolate(rules.host.particles[k], rules.style.progress); };
  // The light is a long chain of steps. In a loop of its own, the processor overlaps several particles'.
  std::array<Illumination, kChunk> lights;
  std::array<int, kChunk> seen;
  int count = 0;
  for (int k = begin; k < end; ++k) {
    const Particle particle = particle_at(k);
    const float margin = 3 * SpriteRules<true>::kLongestBlur + 6 * particle.radius;
    if (!is_within(particle.position, view.min - margin, view.max + margin) || rules.is_hidden(particle))
      continue;
    lights[count] = rules.light_on(particle);
    seen[count++] = k;
  }
  std::array<std::uint16_t, std::size_t{SpriteRules<true>::kMostSprites} * kChunk> depths;
  const int first = count_of(group.sprites);
  int place = first;
  group.sprites.resize(first + depths.size());
  for (int k = 0; k < count; ++k) {
    if (const std::size_t ahead = seen[k] + kChunk; ahead < rules.host.particles.size()) {
      __builtin_prefetch(&rules.host.particles[ahead].id);
      __builtin_prefetch(&rules.host.particles[ahead].angle);
    }
    const Particle particle = particle_at(seen[k]);
    std::fill_n(&depths[place - first], SpriteRules<true>::kMostSprites,
                depth_in_batch(particle, rules.style.dyed != 0));
    place = rules.put_particle(particle, lights[k], place);
  }
  group.sprites.resize(place);
  group.depths.insert(group.depths.end(), depths.begin(), depths.begin() + (place - first));
}

void add_lit_particles(const Scene& scene, const HostParticles& host, const LightMap& light, Batch& batch) {
  const Framing& framing = scene.framing;
  const Stage view{framing.to_box({0, framing.size.height}, scene.snapshot.aspect),
                   framing.to_box({framing.size.width, 0}, scene.snapshot.aspect)};
  batch.lit.resize((host.particles.size() + kGroup - 1) / kGroup);
  balanced_for(count_of(batch.lit), 1, [&](int first_group, int end_group) {
    for (int index = first_group; index < end_group; ++index) {
      SpriteGroup& group = batch.lit[index];
      const SpriteRules<true> rules{batch.style, light, host, group.sprites};
      const int begin = index * kGroup;
      const int end = std::min(begin + kGroup, count_of(host.particles));
      put_trails(rules, begin, std::clamp(count_of(host.trails), begin, end));
      group.depths.assign(group.sprites.size(), 0);
      for (int chunk = begin; chunk < end; chunk += kChunk)
        with_wide_vectors([&] { put_lit_chunk(rules, view, chunk, std::min(chunk + kChunk, end), group); });
    }
  });
}

void add_flat_particles(const HostParticles& host, const LightMap& light, Batch& batch) {
  const SpriteRules<false> rules{batch.style, light, host, batch.flat};
  put_trails(rules, 0, count_of(host.trails));
  const int first = count_of(batch.flat);
  const int count = count_of(host.particles);
  batch.flat.resize(first + count);
  parallel_for(count, kMinFlatPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const Particle particle = interpolate(host.particles[k], batch.style.progress);
      rules.put_particle(particle, rules.light_on(particle), first + k);
    }
  });
}

/// Of the flat sprites, most of which a zoom leaves outside.
void drop_unseen(Batch& batch) {
  const glm::vec2 size(batch.size.width, batch.size.height);
  const auto unseen = [size](const Sprite& sprite) {
    const glm::vec4 bounds = bounds_of(sprite);
    return std::max({bounds.x - size.x, bounds.y - size.y, -bounds.z, -bounds.w}) > 1;
  };
  std::erase_if(batch.flat, unseen);
}

}  // namespace

void BatchBuilder::begin(const Scene& scene) {
  assert(scene.progress >= 0 && scene.progress <= 1);
  const Snapshot& snapshot = scene.snapshot;
  batch.size = scene.framing.size;
  batch.background = background_colour(scene.look);
  batch.style = style_of(scene);
  batch.flat.clear();
  Backdrop& backdrop = batch.backdrop;
  backdrop.size = light_grid(snapshot);
  backdrop.origin = scene.framing.to_pixels({snapshot.stage.min.x, snapshot.stage.max.y}, snapshot.aspect);
  backdrop.extent = scene.framing.to_pixels({snapshot.stage.max.x, snapshot.stage.min.y}, snapshot.aspect) -
                    backdrop.origin;
}

void BatchBuilder::build(const Scene& scene) {
  const HostParticles& host = scene.snapshot.handle->read();
  assert(host.trails.size() <= host.particles.size());
  begin(scene);
  if (batch.style.lit != 0) {
    light_.survey(scene, batch.style, host.particles);
    add_lit_particles(scene, host, light_, batch);
    light_.paint_backdrop(batch.lit, batch.backdrop);
  } else {
    batch.lit.clear();
    add_flat_particles(host, light_, batch);
  }
  if (scene.framing.extent != glm::vec2(batch.size.width, batch.size.height)) drop_unseen(batch);
  add_overlays(scene, batch);
}

void BatchBuilder::build_for_device(const Scene& scene) {
  begin(scene);
  batch.lit.clear();
  add_overlays(scene, batch);
}

void BatchBuilder::make_matte(float light) {
  if (batch.style.lit != 0) light_.paint_matte(light, batch.backdrop);
  batch.background = to_srgb(glm::vec3(batch.style.lit != 0 ? light : 0));
  if (batch.style.lightbox != 0) return;
  for (SpriteGroup& group : batch.lit) {
    for (Sprite& sprite : group.sprites) sprite.colour = {};
  }
  for (Sprite& sprite : batch.flat) {
    sprite.colour = glm::vec3(sprite.opacity);
    sprite.sun = {};
  }
}

}  // namespace sandreel
