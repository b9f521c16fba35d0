#include "draw/lit_sprites.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinLitPiece = 8192;
constexpr int kDepths = 1024;  // in each layer

enum Part : std::uint8_t { kBody, kFlash, kContactShadow, kFirstTrailPiece };

/// The trail is that of the step's end, so it is moved back with the particle.
LitSprite trail_piece(const LitRules& rules, const HostParticles& host, int index, const Particle& particle,
                      int piece) {
  const Trail& trail = host.trails[index];
  const glm::vec2 back = particle.position - host.particles[index].position;
  return rules.lit_trail_piece(particle, piece == 0 ? particle.position : trail[piece - 1] + back,
                               trail[piece] + back, piece);
}

LitSprite sprite_of(const LitRules& rules, const HostParticles& host, int index, int part, float progress) {
  const Particle particle = interpolate(host.particles[index], progress);
  const LitRules::Illumination lit = rules.light_on(particle);
  if (part == kFlash) return rules.glint(particle, lit);
  if (part == kContactShadow) return rules.contact_shadow(particle, lit);
  LitSprite sprite = part == kBody ? rules.lit_body(particle, lit.sun)
                                   : trail_piece(rules, host, index, particle, part - kFirstTrailPiece);
  const glm::vec4 paint = rules.paint_of(
      sprite, host.colours.empty() ? rules.palette_colour(particle) : linear_colour(host.colours[index]),
      lit);
  sprite.colour = paint;
  sprite.opacity = paint.a;
  return sprite;
}

}  // namespace

void LitSprites::list_by_depth(const Scene& scene, const HostParticles& host) {
  const Framing& framing = scene.framing;
  const glm::vec2 min = framing.to_box({0, framing.size.height}, scene.snapshot.aspect);
  const glm::vec2 max = framing.to_box({framing.size.width, 0}, scene.snapshot.aspect);
  std::vector<int> starts(4 * kDepths + 1);
  items_.clear();
  const auto add = [&](int particle, int depth, int part) {
    items_.push_back({particle, depth, static_cast<std::uint8_t>(part)});
    ++starts[depth + 1];
  };
  for (int k = 0; k < count_of(host.particles); ++k) {
    const Particle& particle = host.particles[k];
    const glm::vec2 at = interpolate(particle, scene.progress).position;
    const float margin = 3 * LitRules::kLongestBlur + 6 * particle.radius;
    if (at != glm::clamp(at, min - margin, max + margin)) continue;
    const int first = kDepths * place_of_layer(static_cast<int>(particle.layer));
    const int depth = first + 1 + static_cast<int>(depth_of(particle.id) * (kDepths - 2));
    if (particle.radius > rules_.style.least_shadowed) add(k, depth, kContactShadow);
    add(k, depth, kBody);
    if (rules_.flashes(particle.id)) add(k, depth, kFlash);
    for (int piece = 0; k < count_of(host.trails) && piece < count_of(host.trails[k]); ++piece)
      add(k, 0, kFirstTrailPiece + piece);
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  for (Item& item : items_) item.place = starts[item.place]++;
}

const LitBatch& LitSprites::what_is_hidden(const Scene& scene, float light) {
  painter_.paint_clear(scene, light, batch_.backdrop);
  if (batch_.absorbing) return batch_;
  for (LitSprite& sprite : batch_.sprites) sprite.colour = {};
  return batch_;
}

const LitBatch& LitSprites::build(const Scene& scene) {
  assert(scene.look.lighting != Lighting::kFlat && scene.progress >= 0 && scene.progress <= 1);
  const HostParticles& host = scene.snapshot.handle->read();
  rules_.shades = drawn_shades(scene.look);
  rules_.survey(scene, style_of(scene, rules_.shades, !host.colours.empty()), host.particles);
  list_by_depth(scene, host);
  batch_.size = scene.framing.size;
  batch_.absorbing = scene.look.lighting == Lighting::kLightbox;
  batch_.sprites.resize(items_.size());
  parallel_for(count_of(items_), kMinLitPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k)
      batch_.sprites[items_[k].place] =
          sprite_of(rules_, host, items_[k].particle, items_[k].part, scene.progress);
  });
  if (batch_.absorbing) {
    painter_.paint_lamp(scene, batch_.backdrop);
    return batch_;
  }
  painter_.begin_bloom();
  for (const LitSprite& sprite : batch_.sprites) {
    if (scene.look.bloom == 0) break;
    painter_.add_bloom(rules_.footprint_of(sprite), sprite.colour);
  }
  painter_.paint_wall(scene, batch_.backdrop);
  return batch_;
}

}  // namespace sandreel
