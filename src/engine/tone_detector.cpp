#include "engine/tone_detector.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>

#include "field/exposure.hpp"
#include "params/colours.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kMarginPerSecond = 4;  // for each second that bears the answer out
constexpr float kMostMargin = 8;
constexpr float kMarginAfterChange = 3;

/// A sliver on black has many tones too, in its blurred edges.
bool has_greys(const GreyPicture& picture) {
  const auto greys =
      std::ranges::count_if(picture.pixels, [](std::uint8_t level) { return level > 8 && level < 247; });
  return 20 * greys > std::ssize(picture.pixels);
}

bool has_colour(const Frame& frame) {
  constexpr int kStep = 7;  // pixels between samples
  constexpr float kLeastChroma = 0.02F;
  if (!frame.colour) return false;
  float chroma = 0;
  for (int k = 0; k < count_of(frame.colour->pixels); k += kStep) {
    const glm::vec3 colour = unpack(frame.colour->pixels[k]);
    chroma += std::max({colour.r, colour.g, colour.b}) - std::min({colour.r, colour.g, colour.b});
  }
  return kStep * chroma > kLeastChroma * to_float(frame.colour->pixels.size());
}

}  // namespace

void ToneDetector::observe(const Frame& frame) {
  assert(frame.picture != nullptr);
  const float seconds =
      to_float(std::clamp(std::abs(frame.time - std::exchange(time_, frame.time)), 0.01, 0.2));
  const PictureKind kind = kind_of(*frame.picture);
  if (kind == PictureKind::kBlank || (kind == PictureKind::kManyTones && !has_greys(*frame.picture))) return;
  // Colour ends a film's title at once, and keeps a stark scene from counting as a silhouette.
  const bool coloured = has_colour(frame);
  const bool tones = kind == PictureKind::kManyTones || (tones_ && coloured);
  margin_ = tones == tones_ ? std::min(margin_ + kMarginPerSecond * seconds, kMostMargin) : margin_ - seconds;
  observed_ += seconds;
  if (tones == tones_ || (margin_ >= 0 && !(tones && coloured))) return;
  tones_ = tones;
  margin_ = std::min(kMarginPerSecond * observed_, kMarginAfterChange);
}

}  // namespace sandreel
