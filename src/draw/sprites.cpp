#include "draw/sprites.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "draw/overlay.hpp"
#include "draw/palettes.hpp"
#include "params/colours.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinLitPiece = 8192;
constexpr int kMinFlatPiece = 32768;
constexpr int kChunk = 128;
constexpr int kDepths = 1024;  // in each layer
constexpr int kUnseen = -1;

/// The rules of sprites, with what they need of the CPU.
template <bool kLit>
struct SpriteRules {
  Style style;
  const LightMap& light;
  const HostParticles& host;
  std::vector<Sprite>& sprites;

  static constexpr bool is_lit() { return kLit; }
  [[nodiscard, gnu::always_inline]] Illumination sunlight_at(vec2 position, int layer, bool unbroken) const {
    return light.sunlight_at(position, layer, unbroken);
  }
  [[nodiscard]] float cover_at(int body, vec2 position) const { return light.cover_at(body, position); }
  [[nodiscard]] std::uint32_t own_colour(int index) const { return host.colours[index]; }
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

/// Gives each particle that may be seen a place for its sprites, from back to front, from `first` on.
/// Returns the end of them all.
int place_by_depth(const Scene& scene, const SpriteRules<true>& rules, int first, std::vector<int>& places) {
  const Framing& framing = scene.framing;
  const glm::vec2 min = framing.to_box({0, framing.size.height}, scene.snapshot.aspect);
  const glm::vec2 max = framing.to_box({framing.size.width, 0}, scene.snapshot.aspect);
  const std::vector<Particle>& particles = rules.host.particles;
  std::vector<int> starts(4 * kDepths + 1);
  starts[0] = first;
  std::vector<int> depths(particles.size(), kUnseen);
  places.resize(particles.size());
  for (int k = 0; k < count_of(particles); ++k) {
    const Particle particle = interpolate(particles[k], scene.progress);
    const float margin = 3 * SpriteRules<true>::kLongestBlur + 6 * particle.radius;
    if (particle.position != glm::clamp(particle.position, min - margin, max + margin) ||
        rules.is_hidden(particle))
      continue;
    depths[k] = kDepths * place_of_layer(static_cast<int>(particle.layer)) +
                static_cast<int>(depth_of(particle.id) * (kDepths - 2));
    places[k] = std::exchange(starts[depths[k] + 1], starts[depths[k] + 1] + rules.sprite_count(particle));
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  for (int k = 0; k < count_of(particles); ++k)
    places[k] = depths[k] == kUnseen ? kUnseen : starts[depths[k]] + places[k];
  return starts.back();
}

/// The light is a long chain of steps. In a loop of its own, the processor overlaps several particles'.
template <bool kLit, typename PlaceOf>
void put_chunk(const SpriteRules<kLit>& rules, int begin, int end, PlaceOf place_of) {
  const auto particle = [&](int k) { return interpolate(rules.host.particles[k], rules.style.progress); };
  std::array<Illumination, kChunk> lights{};
  for (int k = begin; k < end; ++k) {
    if (place_of(k) == kUnseen) continue;
    prefetch(rules.sprites[place_of(k)]);
    lights[k - begin] = rules.light_on(particle(k));
  }
  for (int k = begin; k < end; ++k) {
    if (place_of(k) != kUnseen) rules.put_particle(particle(k), lights[k - begin], k, place_of(k));
  }
}

template <bool kLit>
void add_particles(const Scene& scene, const HostParticles& host, const LightMap& light, Batch& batch) {
  const SpriteRules<kLit> rules{batch.style, light, host, batch.sprites};
  int first = 0;  // trails lie behind all else
  for (int k = 0; k < count_of(host.trails); ++k) {
    if (count_of(batch.sprites) < first + kTrailPieces) batch.sprites.resize(first + kTrailPieces);
    first = rules.put_trail(interpolate(host.particles[k], scene.progress), k, first);
  }
  std::vector<int> places;
  if constexpr (kLit) {
    batch.sprites.resize(place_by_depth(scene, rules, first, places));
  } else {
    batch.sprites.resize(first + host.particles.size());
  }
  parallel_for(count_of(host.particles), kLit ? kMinLitPiece : kMinFlatPiece, [&](int begin, int end) {
    for (int chunk = begin; chunk < end; chunk += kChunk)
      put_chunk(rules, chunk, std::min(chunk + kChunk, end),
                [&](int k) { return kLit ? places[k] : first + k; });
  });
}

/// Of the flat sprites, most of which a zoom leaves outside.
void drop_unseen(Batch& batch) {
  const glm::vec2 size(batch.size.width, batch.size.height);
  const auto unseen = [size](const Sprite& sprite) {
    const glm::vec4 bounds = bounds_of(sprite);
    return std::max({bounds.x - size.x, bounds.y - size.y, -bounds.z, -bounds.w}) > 1;
  };
  batch.sprites.erase(std::remove_if(batch.sprites.begin() + batch.first_flat, batch.sprites.end(), unseen),
                      batch.sprites.end());
}

}  // namespace

void BatchBuilder::begin(const Scene& scene, bool own_colours) {
  assert(scene.progress >= 0 && scene.progress <= 1);
  const Snapshot& snapshot = scene.snapshot;
  batch.size = scene.framing.size;
  batch.background = background_colour(scene.look);
  batch.style = style_of(scene, own_colours);
  batch.first_flat = 0;
  Backdrop& backdrop = batch.backdrop;
  backdrop.size = light_grid(snapshot);
  backdrop.origin = scene.framing.to_pixels({snapshot.stage.min.x, snapshot.stage.max.y}, snapshot.aspect);
  backdrop.extent = scene.framing.to_pixels({snapshot.stage.max.x, snapshot.stage.min.y}, snapshot.aspect) -
                    backdrop.origin;
}

void BatchBuilder::build(const Scene& scene) {
  const HostParticles& host = scene.snapshot.handle->read();
  assert(host.trails.size() <= host.particles.size());
  assert(host.colours.empty() || host.colours.size() == host.particles.size());
  begin(scene, !host.colours.empty());
  if (batch.style.lit != 0) {
    light_.survey(scene, batch.style, host.particles);
    add_particles<true>(scene, host, light_, batch);
    light_.paint_backdrop(batch.sprites, batch.backdrop);
    batch.first_flat = count_of(batch.sprites);
  } else {
    add_particles<false>(scene, host, light_, batch);
  }
  if (scene.framing.extent != glm::vec2(batch.size.width, batch.size.height)) drop_unseen(batch);
  add_overlays(scene, batch);
}

void BatchBuilder::build_for_device(const Scene& scene, const DeviceParticles& particles) {
  begin(scene, particles.colours);
  batch.sprites.clear();
  add_overlays(scene, batch);
}

void BatchBuilder::make_matte(float light) {
  if (batch.style.lit != 0) light_.paint_matte(light, batch.backdrop);
  batch.background = to_srgb(glm::vec3(batch.style.lit != 0 ? light : 0));
  if (batch.style.lightbox != 0) return;
  for (Sprite& sprite : batch.sprites) {
    const bool flat = sprite.shape >= kDashShape;
    sprite.colour = glm::vec3(flat ? sprite.opacity : 0);
    if (flat) sprite.sun = {};
  }
}

}  // namespace sandreel
