#include "draw/sprites.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <span>

#include "draw/grade.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinPiece = 32768;
constexpr float kSmallestRadius = 0.7F;  // pixels: a smaller grain is drawn this large, and dimmer
constexpr float kLongestStreak = 7;      // radii
constexpr float kIgnoredStreak = 0.4F;   // radii that are left off, so that slow grains are plain discs

// In radii: a dart is a cone with a rounded base, and a trail thins out behind it.
constexpr float kDartLength = 3.2F;
constexpr float kDartPoint = 0.05F;
constexpr float kDartBase = 0.7F;
constexpr float kTrailWidth = 0.3F;
constexpr float kTrailBrightness = 0.6F;
constexpr float kLongestTrailPiece = 12;

/// Loose sand is in the shade of the picture, and blurs more, so that it does not hide it.
struct LayerLook {
  float brightness;
  float exposure;  ///< Over `shutter`.
  float fading;    ///< For each radius of a streak.
};
constexpr std::array<LayerLook, 4> kLayerLooks{
    {{1, 1, 0.05F}, {0.8F, 3, 0.08F}, {0.66F, 3, 0.12F}, {0.66F, 3, 0.12F}}};

Light light_of(const Look& look, bool negative) {
  // It is lit from the upper left, so ink lies thickest opposite.
  const glm::vec2 brightest = glm::vec2(-0.3F, -0.42F) * (negative ? -1.F : 1.F);
  const float falloff = 0.4F * look.relief;
  return {1 - falloff * glm::dot(brightest, brightest), 2 * falloff * brightest, falloff};
}

/// From a visible colour to its value in a batch, which may be a negative.
glm::vec3 drawn_colour(glm::vec3 colour, bool negative) { return negative ? 1.F - colour : colour; }

/// Turns particles into sprites.
class SpriteBuilder {
 public:
  SpriteBuilder(const Look& look, const Framing& framing, float aspect, bool boids,
                std::span<const std::uint32_t> colours)
      : look_(look),
        shades_(shades_of(look)),
        boids_(boids),
        colours_(colours),
        height_(framing.extent.y),
        scale_(framing.extent.x / aspect, -height_),
        origin_(framing.origin + glm::vec2(0, height_)) {
    for (glm::vec3& shade : shades_) shade = drawn_colour(grade_.of_colour(shade), negative_);
  }

  [[nodiscard]] Sprite disc(int index, const Particle& particle) const {
    const float true_radius = radius_of(particle);
    const float radius = std::max(true_radius, kSmallestRadius);
    const glm::vec2 velocity = particle.velocity * scale_;
    const float speed = glm::length(velocity);
    const LayerLook& layer = kLayerLooks[static_cast<std::size_t>(particle.layer)];
    const float length = std::clamp(speed * look_.shutter * layer.exposure - kIgnoredStreak * radius, 0.F,
                                    kLongestStreak * layer.exposure * radius);
    // A streak spreads the grain's light, and so does a disc that was made larger.
    const float brightness = layer.brightness * particle.opacity * true_radius * true_radius /
                             (radius * (radius + layer.fading * length));
    return {place(particle.position), velocity / std::max(speed, 1e-6F), length, radius,
            colour_of(index, particle) * brightness};
  }

  [[nodiscard]] Sprite boid(int index, const Particle& particle) const {
    const glm::vec2 velocity = particle.velocity * scale_;
    const float speed = glm::length(velocity);
    const glm::vec2 heading = speed > 1e-6F ? velocity / speed : glm::vec2(1, 0);
    if (look_.boid_shape == BoidShape::kDot) return disc(index, particle);

    const float true_radius = radius_of(particle);
    const float radius = std::max(true_radius, kSmallestRadius);
    const float length = std::clamp(speed * look_.shutter, kDartLength * radius, 2 * kLongestStreak * radius);
    return {place(particle.position) + heading * (0.6F * kDartLength * radius),
            heading,
            length,
            kDartPoint * radius,
            colour_of(index, particle) * (particle.opacity * true_radius / radius),
            (kDartBase - kDartPoint) * radius / length};
  }

  /// The trail is that of the step's end, so it is moved back with the particle.
  void add_trail(const Particle& stepped, const Particle& particle, const Trail& trail, glm::vec3 colour,
                 std::vector<Sprite>& sprites) const {
    const float radius = radius_of(particle);
    glm::vec2 head = place(particle.position);
    float strength = kTrailBrightness;
    for (const glm::vec2 point : trail) {
      const glm::vec2 direction = head - place(point + particle.position - stepped.position);
      const float length = glm::length(direction);
      if (length < 0.5F * radius + 1e-3F) return;
      sprites.push_back({head, direction / length, std::min(length, kLongestTrailPiece * radius),
                         kTrailWidth * radius, colour * strength});
      head -= sprites.back().heading * sprites.back().length;
      strength -= kTrailBrightness / to_float(trail.size() + 1);
    }
  }

 private:
  [[nodiscard]] float radius_of(const Particle& particle) const {
    return particle.radius * look_.drawn_size * height_;
  }
  [[nodiscard]] glm::vec2 place(glm::vec2 position) const { return position * scale_ + origin_; }
  [[nodiscard]] glm::vec3 colour_of(int index, const Particle& particle) const {
    if (!colours_.empty()) return drawn_colour(grade_.of_colour(unpack(colours_[index])), negative_);
    return shades_[static_cast<int>(tone_of(particle, look_, boids_) * (kShades - 1))];
  }

  const Look& look_;
  Grade grade_{look_};
  bool negative_ = darker_than_ground(look_);
  Shades shades_;
  bool boids_;
  std::span<const std::uint32_t> colours_;
  float height_;
  glm::vec2 scale_;
  glm::vec2 origin_;
};

}  // namespace

void build_sprites(const Scene& scene, SpriteBatch& batch) {
  assert(scene.progress >= 0 && scene.progress <= 1);
  const Look& look = scene.look;
  const Framing& framing = scene.framing;
  const HostParticles& host = scene.snapshot.handle->read();
  assert(host.trails.size() <= host.particles.size());
  assert(host.colours.empty() || host.colours.size() == host.particles.size());
  batch.size = framing.size;
  batch.over_picture = false;
  batch.negative = darker_than_ground(look);
  batch.background = drawn_colour(background_colour(look), batch.negative);
  batch.light = light_of(look, batch.negative);
  const SpriteBuilder builder(look, framing, scene.snapshot.aspect, scene.snapshot.boids, host.colours);
  batch.sprites.resize(host.particles.size());
  parallel_for(count_of(host.particles), kMinPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const Particle particle = interpolate(host.particles[k], scene.progress);
      batch.sprites[k] = scene.snapshot.boids ? builder.boid(k, particle) : builder.disc(k, particle);
    }
  });
  for (std::size_t k = 0; k < host.trails.size(); ++k) {
    const Particle& stepped = host.particles[k];
    builder.add_trail(stepped, interpolate(stepped, scene.progress), host.trails[k], batch.sprites[k].colour,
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
