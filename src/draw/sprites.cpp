#include "draw/sprites.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>

#include "draw/style.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinPiece = 32768;

Light light_of(const Look& look, bool negative) {
  // It is lit from the upper left, so ink lies thickest opposite.
  const glm::vec2 brightest = glm::vec2(-0.3F, -0.42F) * (negative ? -1.F : 1.F);
  const float falloff = 0.4F * look.relief;
  return {1 - falloff * glm::dot(brightest, brightest), 2 * falloff * brightest, falloff};
}

struct FlatRules {
  Style style;

#include "shaders/rules/placing.glsl"

#include "shaders/rules/flat_sprites.glsl"
};

/// The trail is that of the step's end, so it is moved back with the particle.
void add_trail(const FlatRules& rules, const Particle& stepped, const Particle& particle, const Trail& trail,
               glm::vec3 colour, std::vector<Sprite>& sprites) {
  glm::vec2 head = rules.place_of(particle.position);
  for (int piece = 0; piece < count_of(trail); ++piece) {
    const Sprite sprite = rules.flat_trail_piece(particle, colour, head,
                                                 trail[piece] + particle.position - stepped.position, piece);
    if (sprite.length == 0) return;
    sprites.push_back(sprite);
    head -= sprite.heading * sprite.length;
  }
}

}  // namespace

void begin_flat_batch(const Scene& scene, SpriteBatch& batch) {
  batch.size = scene.framing.size;
  batch.over_picture = false;
  batch.negative = darker_than_ground(scene.look);
  batch.background = drawn_colour(background_colour(scene.look), batch.negative);
  batch.light = light_of(scene.look, batch.negative);
  batch.sprites.clear();
}

void build_sprites(const Scene& scene, SpriteBatch& batch) {
  assert(scene.progress >= 0 && scene.progress <= 1);
  const Look& look = scene.look;
  const Framing& framing = scene.framing;
  const HostParticles& host = scene.snapshot.handle->read();
  assert(host.trails.size() <= host.particles.size());
  assert(host.colours.empty() || host.colours.size() == host.particles.size());
  begin_flat_batch(scene, batch);
  const Shades shades = drawn_shades(look);
  const FlatRules rules{style_of(scene, shades, !host.colours.empty())};
  const Grade grade(look);
  batch.sprites.resize(host.particles.size());
  parallel_for(count_of(host.particles), kMinPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const Particle particle = interpolate(host.particles[k], scene.progress);
      batch.sprites[k] = rules.flat_body(
          particle, host.colours.empty()
                        ? shades[shade_index(rules.tone_of(particle))]
                        : drawn_colour(grade.of_colour(unpack(host.colours[k])), batch.negative));
    }
  });
  for (std::size_t k = 0; k < host.trails.size(); ++k) {
    const Particle& stepped = host.particles[k];
    add_trail(rules, stepped, interpolate(stepped, scene.progress), host.trails[k], batch.sprites[k].colour,
              batch.sprites);
  }
  add_overlays(scene.snapshot, framing, batch);
  if (const glm::vec2 seen(batch.size.width, batch.size.height); seen != framing.extent) {
    std::erase_if(batch.sprites, [seen](const Sprite& sprite) {
      const glm::vec2 outside = glm::max(-sprite.head, sprite.head - seen);
      return std::max(outside.x, outside.y) > sprite.length + sprite.widest() + 1;
    });
  }
}

void build_overlays(const Scene& scene, SpriteBatch& batch) {
  batch = {.size = scene.framing.size, .light = {}, .sprites = {}, .over_picture = true};
  add_overlays(scene.snapshot, scene.framing, batch);
}

}  // namespace sandreel
