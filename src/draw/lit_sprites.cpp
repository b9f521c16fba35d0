#include "draw/lit_sprites.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <numbers>
#include <numeric>

#include "draw/grade.hpp"
#include "draw/palettes.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kMinLitPiece = 8192;
constexpr float kPi = std::numbers::pi_v<float>;

// Each grain's own looks come from its id, by these random streams.
enum Trait : std::uint64_t { kDepth = 201, kGlint, kMineral, kTurn, kStretch, kFirstCut, kSecondCut, kTilt };

enum Part : std::uint8_t { kBody, kFlash, kContactShadow, kFirstTrailPiece };
constexpr int kDepths = 1024;  // in each layer

// In pixels. A smaller grain is drawn this large, and as much fainter.
constexpr float kFinestRadius = 0.6F;
constexpr float kFinestFacets = 1.1F;

constexpr float kSharpBelow = 0.9F;    // radii of blur
constexpr float kDensestBlur = 0.66F;  // a denser one would be more than opaque along its middle
constexpr float kLongestBlur = 0.06F;  // heights
constexpr float kHeldBlurGain =
    1.7F;  // packed grains blur into each other, and hide more than each would alone

constexpr glm::vec3 kStratumTint(0.3F, 0.45F, 0.63F);
constexpr float kDarkMinerals = 0.025F;
constexpr float kPaleMinerals = 0.03F;
constexpr float kFacetContrast = 0.8F;

constexpr float kLeastShadowed = 5;  // pixels of radius
constexpr float kContactShadowRadii = 2.5F;
constexpr float kDeepestLight = 0.76F;  // of the grains at the back, over the mean

constexpr float kMeanShading =
    0.88F;  // of a grain, so that it is as bright when it is too fast or small to shade
constexpr float kMostGlints = 0.02F;
constexpr float kGlintLight = 5;
constexpr float kGlintRadii = 3;
constexpr float kLargestGlint = 0.008F;  // of the picture's height

constexpr float kFaintestGlow = 0.6F;
constexpr float kBrightestGlow = 7;
constexpr float kNeutralAbsorption = 0.6F;
constexpr float kScattered = 3.6F;  // of a lightbox's absorption, the part that is blurred

// In radii, as for flat darts.
constexpr float kLitDartLength = 3.4F;
constexpr float kLitDartBase = 0.72F;
constexpr float kLitTrailWidth = 0.45F;

float signed_trait(const Particle& particle, Trait trait) { return 2 * hash_unit(particle.id, trait) - 1; }

/// Turns particles into lit sprites.
class LitBuilder {
 public:
  LitBuilder(const Scene& scene, const HostParticles& host, const LightMap& light)
      : scene_(scene),
        look_(scene.look),
        host_(host),
        light_(light),
        shades_(shades_of(look_)),
        scale_(scene.framing.extent.x / scene.snapshot.aspect, -scene.framing.extent.y),
        origin_(scene.framing.to_pixels({0, 0}, scene.snapshot.aspect)),
        sun_(light.to_the_sun() * glm::vec3(1, -1, 1)) {
    for (glm::vec3& shade : shades_) shade = to_linear(shade);
    for (int level = 0; level < 256; ++level) linear_[level] = to_linear(glm::vec3(to_float(level) / 255)).r;
  }

  [[nodiscard]] glm::vec3 mean_colour() const {
    if (!host_.colours.empty()) return glm::vec3(look_.lighting == Lighting::kLightbox ? 0.3F : 0.02F);
    return std::reduce(shades_.begin(), shades_.end()) / to_float(kShades);
  }

  /// How a lightbox's sand of this colour takes away each channel of the light.
  [[nodiscard]] glm::vec3 absorption_of(glm::vec3 colour) const {
    const glm::vec3 tint = -glm::log(glm::max(colour, 0.02F));
    return look_.contrast *
           glm::max(kNeutralAbsorption + 0.6F * glm::mix(glm::vec3(tint.g), tint, look_.saturation), 0.F);
  }

  [[nodiscard]] LitSprite sprite(int index, int part) const {
    const Particle particle = interpolate(host_.particles[index], scene_.progress);
    const Illumination lit =
        look_.lighting == Lighting::kSun ? light_.at(particle.position, particle.layer) : glow_of(particle);
    if (part == kFlash) return glint(particle, lit);
    if (part == kContactShadow) return contact_shadow(particle, lit);
    LitSprite sprite =
        part == kBody ? body(particle, lit.sun) : trail_piece(index, particle, part - kFirstTrailPiece);
    const glm::vec3 colour = colour_of(index, particle);
    sprite.opacity *= lit.opacity;
    const bool unshaded =
        look_.lighting == Lighting::kSun && (sprite.shape == kStreakShape || sprite.shape == kBlurShape);
    if (look_.lighting == Lighting::kLightbox) {
      sprite.colour = sprite.opacity * (1.F - glm::exp(-absorption_of(colour)));
    } else {
      sprite.colour = sprite.opacity * grade_.of_light(colour * lit.light * (unshaded ? kMeanShading : 1));
      if (look_.lighting == Lighting::kGlow) sprite.opacity = 0;
    }
    return sprite;
  }

 private:
  [[nodiscard]] glm::vec2 place(glm::vec2 position) const { return position * scale_ + origin_; }
  [[nodiscard]] float radius_of(const Particle& particle) const {
    return particle.radius * look_.drawn_size * -scale_.y;
  }

  /// The palest particles shine brightest.
  [[nodiscard]] Illumination glow_of(const Particle& particle) const {
    const float tone = tone_of(particle, look_, scene_.snapshot.boids);
    return {glm::vec3(mix(kFaintestGlow, kBrightestGlow, tone * tone)), 1};
  }

  [[nodiscard]] glm::vec3 colour_of(int index, const Particle& particle) const {
    if (!host_.colours.empty()) {
      const std::uint32_t colour = host_.colours[index];
      return {linear_[colour >> 16U & 255U], linear_[colour >> 8U & 255U], linear_[colour & 255U]};
    }
    const auto shade = [this](float tone) { return shades_[static_cast<int>(tone * (kShades - 1))]; };
    const float tone = tone_of(particle, look_, scene_.snapshot.boids);
    if (look_.colouring != Colouring::kPalette || look_.grain_shape != GrainShape::kMineral ||
        scene_.snapshot.boids)
      return shade(tone);
    const float mineral = hash_unit(particle.id, kMineral);
    if (mineral < kDarkMinerals) return shade(0) * (1 - 0.5F * look_.shade_variety);
    if (mineral > 1 - kPaleMinerals) return shade(1);
    return shade(tone) * (1 + (1 - kDeepestLight) * look_.shade_variety * signed_trait(particle, kDepth)) *
           (1.F + look_.shade_variety * (particle.stratum - 0.6F) * kStratumTint);
  }

  /// A fast grain spreads its own area along its path.
  [[nodiscard]] LitSprite body(const Particle& particle, float sun) const {
    const float true_radius = radius_of(particle);
    const float radius = std::max(true_radius, kFinestRadius);
    const glm::vec2 velocity = particle.velocity * scale_;
    const float speed = glm::length(velocity);
    const glm::vec2 heading = speed > 1e-6F ? velocity / speed : glm::vec2(1, 0);
    const float blur = std::min(speed * look_.shutter, kLongestBlur * -scale_.y);
    LitSprite sprite{place(particle.position), radius};
    sprite.opacity = particle.opacity * true_radius * true_radius / (radius * radius);
    if (scene_.snapshot.boids && look_.boid_shape == BoidShape::kDart) {
      const float length = std::max(blur, kLitDartLength * radius);
      sprite.head += heading * (0.6F * length);
      sprite.form = {heading, length, kLitDartBase * radius / length};
      sprite.radius = 0.05F * radius;
      return sprite;
    }
    const bool shaded = look_.lighting != Lighting::kGlow && radius > kFinestFacets;
    const float length = std::max(blur - kSharpBelow * radius, 0.F);
    if (shaded && length == 0 && look_.grain_shape == GrainShape::kMineral)
      return mineral(particle, sun, sprite);
    const float spread = kPi * radius / (kPi * radius + 2 * length);
    const bool packed = particle.layer == Layer::kHeld && look_.lighting == Lighting::kSun;
    sprite.opacity *= std::min(spread * (packed ? kHeldBlurGain : 1), 1.F);
    sprite.head += heading * (length / 2);
    sprite.form = {heading, length, 0};
    sprite.sun = sun_ * std::min(sun, 1.F);
    if (sprite.opacity < kDensestBlur && length > 0) {
      sprite.shape = kBlurShape;
    } else if (shaded && look_.grain_shape == GrainShape::kBall) {
      sprite.shape = kBallShape;
    }
    return sprite;
  }

  [[nodiscard]] LitSprite mineral(const Particle& particle, float sun, LitSprite sprite) const {
    const float angle = particle.angle + kPi * signed_trait(particle, kTurn);
    const glm::vec2 along(std::cos(angle), -std::sin(angle));
    const glm::vec2 across(-along.y, along.x);
    const float stretch = 1 + 0.16F * signed_trait(particle, kStretch);
    sprite.form = glm::vec4(along * stretch, across / stretch) / (0.95F * sprite.radius);
    sprite.cuts = 0.16F * glm::vec2(signed_trait(particle, kFirstCut), signed_trait(particle, kSecondCut));
    const glm::vec2 slant = look_.lighting == Lighting::kSun ? glm::vec2(sun_) : glm::vec2(0);
    const glm::vec2 side(glm::dot(slant, along), glm::dot(slant, across));
    sprite.sun = kFacetContrast * (0.35F + 0.65F * std::min(sun, 1.F)) *
                 glm::vec3(side, 0.3F * signed_trait(particle, kTilt) * side.x);
    sprite.shape = kMineralShape;
    return sprite;
  }

  /// A facet mirrors the sun at some angles and places only, so it flashes as it moves, and is steady at
  /// rest.
  [[nodiscard]] LitSprite glint(const Particle& particle, const Illumination& lit) const {
    const float phase = 3 * particle.angle + glm::dot(particle.position, glm::vec2(47, 31)) +
                        0.1F * look_.sun_angle + kPi * signed_trait(particle, kTilt);
    const float radius = radius_of(particle);
    const float blur = glm::length(particle.velocity * scale_) * look_.shutter;
    const float strength = std::pow(std::max(std::cos(phase), 0.F), 4.F) * std::min(lit.sun, 1.2F) *
                           particle.opacity * radius / (radius + blur + 1e-6F);
    const float largest = kLargestGlint * to_float(scene_.framing.size.height);
    const float reach = std::max(std::min(kGlintRadii * radius, std::max(largest, 0.7F * radius)), 1.5F);
    LitSprite sprite{place(particle.position) + 0.3F * radius * glm::vec2(sun_), reach};
    sprite.colour =
        grade_.of_light(lit.light) * (kGlintLight * strength * std::min(radius * radius, 1.F) * 0.3F);
    sprite.shape = kHaloShape;
    return sprite;
  }

  /// On the grains behind it. It is worth drawing only under a grain that is large and sharp.
  [[nodiscard]] LitSprite contact_shadow(const Particle& particle, const Illumination& lit) const {
    const float radius = std::max(radius_of(particle), kLeastShadowed);
    const float blur = glm::length(particle.velocity * scale_) * look_.shutter;
    LitSprite sprite{place(particle.position) - 0.45F * radius * glm::vec2(sun_),
                     kContactShadowRadii * radius};
    sprite.opacity = particle.opacity * lit.opacity * (1 - kLeastShadowed / radius) *
                     std::max(1 - blur / (2 * radius), 0.F);
    sprite.shape = kHaloShape;
    return sprite;
  }

  /// The trail is that of the step's end, so it is moved back with the particle.
  [[nodiscard]] LitSprite trail_piece(int index, const Particle& particle, int piece) const {
    const Trail& trail = host_.trails[index];
    const glm::vec2 back = particle.position - host_.particles[index].position;
    const glm::vec2 head = place(piece == 0 ? particle.position : trail[piece - 1] + back);
    const glm::vec2 direction = head - place(trail[piece] + back);
    const float length = std::max(glm::length(direction), 1e-3F);
    const float radius = radius_of(particle);
    LitSprite sprite{
        head, kLitTrailWidth * radius, {direction / length, std::min(length, kLongestBlur * -scale_.y), 0}};
    sprite.opacity = particle.opacity * 0.4F * (1 - to_float(piece) / to_float(trail.size())) * length /
                     (length + 2 * radius);
    return sprite;
  }

  const Scene& scene_;
  const Look& look_;
  const HostParticles& host_;
  const LightMap& light_;
  Grade grade_{look_};
  Shades shades_;
  std::array<float, 256> linear_{};
  glm::vec2 scale_;
  glm::vec2 origin_;
  glm::vec3 sun_;  ///< With y down.
};

int first_depth_of(Layer layer) {
  constexpr std::array kFromTheBack{1, 2, 0, 3};
  return kDepths * kFromTheBack[static_cast<std::size_t>(layer)];
}

}  // namespace

/// Depth comes from the id, so grains that overlap do not flicker as the solver reorders them.
void LitSprites::list_by_depth(const Scene& scene, const HostParticles& host) {
  const Framing& framing = scene.framing;
  const bool sunlit_sand = scene.look.lighting == Lighting::kSun && !scene.snapshot.boids;
  const float glints = sunlit_sand ? kMostGlints * scene.look.glints : 0;
  const float least_shadowed = sunlit_sand ? kLeastShadowed / (scene.look.drawn_size * framing.extent.y) : 1;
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
    const float margin = 3 * kLongestBlur + 6 * particle.radius;
    if (at != glm::clamp(at, min - margin, max + margin)) continue;
    const int first = first_depth_of(particle.layer);
    const bool flashes = glints > 0 && hash_unit(particle.id, kGlint) < glints;
    const int depth =
        first +
        (flashes ? kDepths - 2 : 1 + static_cast<int>(hash_unit(particle.id, kDepth) * (kDepths - 3)));
    if (particle.radius > least_shadowed) add(k, depth, kContactShadow);
    add(k, depth, kBody);
    if (flashes) add(k, first + kDepths - 1, kFlash);
    for (int piece = 0; k < count_of(host.trails) && piece < count_of(host.trails[k]); ++piece)
      add(k, first, kFirstTrailPiece + piece);
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  for (Item& item : items_) item.place = starts[item.place]++;
}

const LitBatch& LitSprites::build(const Scene& scene) {
  assert(scene.look.lighting != Lighting::kFlat && scene.progress >= 0 && scene.progress <= 1);
  const HostParticles& host = scene.snapshot.handle->read();
  light_.survey(scene, host.particles);
  list_by_depth(scene, host);
  const LitBuilder builder(scene, host, light_);
  batch_.size = scene.framing.size;
  batch_.absorbing = scene.look.lighting == Lighting::kLightbox;
  batch_.sprites.resize(items_.size());
  parallel_for(count_of(items_), kMinLitPiece, [&](int begin, int end) {
    for (int k = begin; k < end; ++k)
      batch_.sprites[items_[k].place] = builder.sprite(items_[k].particle, items_[k].part);
  });
  if (batch_.absorbing) {
    painter_.paint_lamp(scene, kScattered * builder.absorption_of(builder.mean_colour()), batch_.backdrop);
    return batch_;
  }
  painter_.begin_bloom();
  const glm::vec2 sides = (scene.snapshot.stage.max - scene.snapshot.stage.min) * scene.framing.extent.y;
  const float per_pixel = 1 / (sides.x * sides.y);
  for (const LitSprite& sprite : batch_.sprites) {
    if (scene.look.bloom == 0) break;
    const float length = sprite.shape == kMineralShape ? 0 : sprite.form.z;
    const float width = 2 * sprite.radius + length * (sprite.shape == kMineralShape ? 0 : sprite.form.w);
    painter_.add_bloom(scene.framing.to_box(sprite.head, scene.snapshot.aspect), sprite.colour,
                       per_pixel * width * (kPi / 2 * sprite.radius + length));
  }
  painter_.paint_wall(scene, builder.mean_colour(), batch_.backdrop);
  return batch_;
}

}  // namespace sandreel
