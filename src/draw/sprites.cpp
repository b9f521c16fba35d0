#include "draw/sprites.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

#include "draw/overlay.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kSmallestRadius = 0.7F;  // pixels: a smaller grain is drawn this large, and dimmer
constexpr float kLongestStreak = 7;      // radii
constexpr float kUnseenStreak = 0.4F;    // radii that are left off, so that slow grains are plain discs

// In radii: a dart is a cone with a rounded base, and a trail thins out behind it.
constexpr float kDartLength = 3.2F;
constexpr float kDartPoint = 0.05F;
constexpr float kDartBase = 0.7F;
constexpr float kTrailWidth = 0.3F;
constexpr float kTrailBrightness = 0.6F;
constexpr float kLongestTrailPiece = 12;
constexpr glm::vec2 kToTheLight(-0.58F, -0.81F);

Light light_of(const Params& look) {
  const glm::vec2 brightest(-0.3F, -0.42F);  // lit from the upper left
  const float falloff = 0.4F * look.relief;
  return {1 - falloff * glm::dot(brightest, brightest), 2 * falloff * brightest, falloff};
}

/// Turns particles into sprites.
class Dresser {
 public:
  Dresser(const Params& look, float aspect, Size size)
      : look_(look),
        shades_(shades_of(look)),
        height_(to_float(size.height)),
        scale_(to_float(size.width) / aspect, -height_) {}

  [[nodiscard]] Sprite disc(const Particle& particle) const {
    const float true_radius = radius_of(particle);
    const float radius = std::max(true_radius, kSmallestRadius);
    const glm::vec2 velocity = particle.velocity * scale_;
    const float speed = glm::length(velocity);
    const float length =
        std::clamp(speed * look_.shutter - kUnseenStreak * radius, 0.F, kLongestStreak * radius);
    // A streak spreads the grain's light, and so does a disc that was made larger.
    const float brightness =
        particle.opacity * true_radius * true_radius / (radius * (radius + 0.05F * length));
    return {place(particle.position), velocity / std::max(speed, 1e-6F), length, radius,
            shade(particle.tone) * brightness};
  }

  [[nodiscard]] Sprite boid(Particle particle) const {
    const glm::vec2 velocity = particle.velocity * scale_;
    const float speed = glm::length(velocity);
    const glm::vec2 heading = speed > 1e-6F ? velocity / speed : glm::vec2(1, 0);
    particle.tone =
        std::clamp(mix(particle.tone, 0.5F + 0.5F * glm::dot(heading, kToTheLight), look_.sheen), 0.F, 1.F);
    if (look_.boid_shape == BoidShape::kDot) return disc(particle);

    const float true_radius = radius_of(particle);
    const float radius = std::max(true_radius, kSmallestRadius);
    const float length = std::clamp(speed * look_.shutter, kDartLength * radius, 2 * kLongestStreak * radius);
    return {place(particle.position) + heading * (0.6F * kDartLength * radius),
            heading,
            length,
            kDartPoint * radius,
            shade(particle.tone) * (particle.opacity * true_radius / radius),
            (kDartBase - kDartPoint) * radius / length};
  }

  /// The trail is that of the step's end, so it is moved back with the particle.
  void add_trail(const Particle& stepped, const Particle& particle, const Trail& trail, glm::vec3 colour,
                 std::vector<Sprite>& sprites) const {
    const float radius = radius_of(particle);
    glm::vec2 head = place(particle.position);
    float strength = kTrailBrightness;
    for (const glm::vec2 point : trail) {
      const glm::vec2 way = head - place(point + particle.position - stepped.position);
      const float length = glm::length(way);
      if (length < 1e-3F) return;
      sprites.push_back({head, way / length, std::min(length, kLongestTrailPiece * radius),
                         kTrailWidth * radius, colour * strength});
      head -= sprites.back().heading * sprites.back().length;
      strength -= kTrailBrightness / to_float(trail.size() + 1);
    }
  }

 private:
  [[nodiscard]] float radius_of(const Particle& particle) const {
    return particle.radius * look_.drawn_size * height_;
  }
  [[nodiscard]] glm::vec2 place(glm::vec2 position) const {
    return position * scale_ + glm::vec2(0, height_);
  }
  [[nodiscard]] glm::vec3 shade(float tone) const { return shades_[static_cast<int>(tone * (kShades - 1))]; }

  Params look_;
  Shades shades_;
  float height_;
  glm::vec2 scale_;
};

}  // namespace

void compose(const Snapshot& snapshot, float progress, const Params& look, Size size, Scene& scene) {
  scene.size = size;
  scene.background = background_colour(look);
  scene.light = light_of(look);
  const Dresser dresser(look, snapshot.aspect, size);
  scene.sprites.resize(snapshot.particles.size());
  std::ranges::transform(snapshot.particles, scene.sprites.begin(), [&](const Particle& stepped) {
    return snapshot.boids ? dresser.boid(partway(stepped, progress))
                          : dresser.disc(partway(stepped, progress));
  });
  for (std::size_t k = 0; k < snapshot.trails.size(); ++k) {
    const Particle& stepped = snapshot.particles[k];
    dresser.add_trail(stepped, partway(stepped, progress), snapshot.trails[k], scene.sprites[k].colour,
                      scene.sprites);
  }
  add_overlay(snapshot, scene);
}

Size fit(float aspect, Size frame) {
  const int width = round_to_int(to_float(frame.height) * aspect);
  // A pixel or two of stretch is better than a sliver of border.
  if (std::abs(width - frame.width) <= 2) return frame;
  if (width < frame.width) return {std::max(width, 1), frame.height};
  return {frame.width, std::max(round_to_int(to_float(frame.width) / aspect), 1)};
}

}  // namespace sandreel
