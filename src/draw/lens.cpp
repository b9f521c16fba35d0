#include "draw/lens.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <vector>

#include "support/numeric.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {
namespace {

constexpr std::uint32_t kGlassColour = 0x11131A;
constexpr std::uint32_t kGrainColour = 0x7C8494;
constexpr std::uint32_t kAirborneColour = 0x2C3342;
constexpr std::uint32_t kSteelColour = 0xE4E9F2;
constexpr std::uint32_t kRimColour = 0xE8B464;

constexpr float kTailSeconds = 1.F / 60;
constexpr float kLongestTail = 5;  // radii
constexpr int kMostChains = 1500;  // a crush has too many contacts to tell apart
constexpr std::uint32_t kWhole = 256;

[[gnu::always_inline]] inline std::uint32_t part_of(float fraction) {
  return static_cast<std::uint32_t>(std::min(std::max(static_cast<int>(fraction * kWhole), 0), int{kWhole}));
}

/// By a `part` of kWhole.
[[gnu::always_inline]] inline std::uint32_t blended(std::uint32_t from, std::uint32_t to,
                                                    std::uint32_t part) {
  const auto channels = [=](std::uint32_t mask) {
    return ((from & mask) * (kWhole - part) + (to & mask) * part) >> 8U & mask;
  };
  return channels(0xFF00FFU) | channels(0x00FF00U);
}

/// Lengths are in pixels. Each row is worked on in whole runs of kRun, which the compiler makes one vector.
class LensCanvas {
 public:
  explicit LensCanvas(int side)
      : side_(side),
        stride_(side + kRun),
        colours_(std::size_t{1} * stride_ * side, kGlassColour),
        covers_(colours_.size()) {}

  /// It darkens towards its edge. A `solid` one shows where it lies over another.
  void add_disc(glm::vec2 centre, float radius, std::uint32_t colour, bool solid) {
    const float inverse_square = 1 / (radius * radius);
    const std::uint32_t solidity = solid ? kWhole : 0;
    each_pixel(centre - radius, centre + radius,
               [=](float x, float y, std::uint32_t& pixel, std::uint32_t& cover) {
                 const float out =
                     ((x - centre.x) * (x - centre.x) + (y - centre.y) * (y - centre.y)) * inverse_square;
                 const std::uint32_t inside = part_of((1 - out) * radius / 2 + 0.5F);
                 const std::uint32_t own = std::min(inside, solidity);
                 const std::uint32_t shared = std::max(cover + own, kWhole) - kWhole;
                 const std::uint32_t edge = part_of(0.55F * out * out);
                 pixel = blended(blended(pixel, blended(colour, kGlassColour, edge), inside),
                                 blended(kOverlapColour, 0, edge / 2), shared);
                 cover = std::min(cover + own, kWhole);
               });
  }

  void add_line(glm::vec2 from, glm::vec2 to, float width, std::uint32_t colour) {
    const glm::vec2 way = to - from;
    const glm::vec2 per_way = way / std::max(glm::dot(way, way), 1e-6F);
    const float reach = width / 2 + 0.5F;
    const float strength = std::min(width, 1.F) * (0.5F + width / 4);
    each_pixel(
        glm::min(from, to) - reach, glm::max(from, to) + reach,
        [=](float x, float y, std::uint32_t& pixel, std::uint32_t& /*cover*/) {
          x -= from.x;
          y -= from.y;
          const float along = to_float(static_cast<int>(part_of(x * per_way.x + y * per_way.y))) / kWhole;
          x -= along * way.x;
          y -= along * way.y;
          pixel = blended(pixel, colour, part_of(strength * (1 - (x * x + y * y) / (reach * reach)) * 1.3F));
        });
  }

  /// Cuts it round, and gives it a rim.
  void finish(ColourPicture& picture) {
    const float radius = to_float(side_) / 2;
    const float rim = std::max(radius / 60, 1.5F);
    each_pixel(
        {0, 0}, glm::vec2(2 * radius), [=](float x, float y, std::uint32_t& pixel, std::uint32_t& /*cover*/) {
          const float depth =
              (radius * radius - (x - radius) * (x - radius) - (y - radius) * (y - radius)) / (2 * radius);
          pixel = blended(kRimColour, pixel, part_of(depth - rim)) | std::min(part_of(depth), 255U) << 24U;
        });
    for (int y = 0; y < side_; ++y)
      std::copy_n(&colours_[std::size_t{1} * y * stride_], side_, picture.row(y));
  }

 private:
  static constexpr int kRun = 8;

  template <typename Shade>
  [[gnu::always_inline]] void each_pixel(glm::vec2 least, glm::vec2 most, Shade shade) {
    const glm::ivec2 first(glm::clamp(least - 0.5F, 0.F, to_float(side_)));
    const glm::ivec2 end(glm::clamp(most + 1.F, 0.F, to_float(side_)));
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; x += kRun) {
        std::uint32_t* __restrict pixels = &colours_[std::size_t{1} * y * stride_ + x];
        std::uint32_t* __restrict covers = &covers_[std::size_t{1} * y * stride_ + x];
        for (int k = 0; k < kRun; ++k)
          shade(to_float(x + k) + 0.5F, to_float(y) + 0.5F, pixels[k], covers[k]);
      }
    }
  }

  int side_;
  int stride_;
  std::vector<std::uint32_t> colours_;
  std::vector<std::uint32_t> covers_;  ///< By solid discs, out of kWhole.
};

void fill_lens(const Sample& sample, float usual_overlap, ColourPicture& picture) {
  LensCanvas canvas(picture.size.width);
  const float half = to_float(picture.size.width) / 2;
  const float scale = half / sample.radius;
  const auto place = [&](glm::vec2 position) {
    return half + (position - sample.centre) * glm::vec2(scale, -scale);
  };
  const auto add_disc = [&](glm::vec2 position, float radius, std::uint32_t colour, bool solid) {
    if (radius > 0) canvas.add_disc(place(position), radius * scale, colour, solid);
  };
  for (const Particle& grain : sample.in_air) add_disc(grain.position, grain.radius, kAirborneColour, false);
  glm::vec2 drift(0);
  for (const Particle& grain : sample.grains) {
    add_disc(grain.position, grain.radius, kGrainColour, true);
    drift += grain.velocity / to_float(sample.grains.size());
  }
  if (sample.ball) add_disc(sample.ball->position, sample.ball->radius, kSteelColour, false);

  for (int k = 0; k < count_of(sample.contacts); k += 1 + count_of(sample.contacts) / kMostChains) {
    const auto [first, second, overlap] = sample.contacts[k];
    if (overlap <= usual_overlap) continue;
    const Particle& grain = sample.grains[first];
    const float width = std::min(0.2F * (overlap / usual_overlap - 0.6F), 0.6F) * grain.radius * scale;
    canvas.add_line(place(grain.position), place(sample.grains[second].position), width, kForceColour);
  }
  for (const Particle& grain : sample.grains) {
    const glm::vec2 path = (grain.velocity - drift) * kTailSeconds;
    const float radii = glm::length(path) / std::max(grain.radius, 1e-9F);
    if (radii < 0.5F) continue;
    canvas.add_line(place(grain.position), place(grain.position - path * std::min(kLongestTail / radii, 1.F)),
                    half / 100, kMotionColour);
  }
  canvas.finish(picture);
}

}  // namespace

void draw_lens(const Sample& sample, float usual_overlap, ColourPicture& picture) {
  assert(picture.size.width == picture.size.height && sample.radius > 0 && usual_overlap > 0);
  with_wide_vectors([&] { fill_lens(sample, usual_overlap, picture); });
}

}  // namespace sandreel
