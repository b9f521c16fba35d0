#include "engine/tone_detector.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>

#include "field/colourfulness.hpp"
#include "field/exposure.hpp"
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

PictureKind kind_of_frame(const Frame& frame) {
  if (frame.keyed)
    return varies_within(*frame.colour, *frame.shape) ? PictureKind::kManyTones : PictureKind::kBlank;
  const PictureKind kind = kind_of(*frame.picture);
  return kind == PictureKind::kManyTones && !has_greys(*frame.picture) ? PictureKind::kBlank : kind;
}

}  // namespace

void ToneDetector::observe(const Frame& frame) {
  assert(frame.picture != nullptr);
  const float seconds =
      to_float(std::clamp(std::abs(frame.time - std::exchange(time_, frame.time)), 0.01, 0.2));
  const PictureKind kind = kind_of_frame(frame);
  if (kind == PictureKind::kBlank) return;
  observed_ += seconds;
  const bool differs = (kind == PictureKind::kManyTones) != tones_;
  // Colour ends a film's title at once, and keeps a stark scene from counting as a silhouette.
  const bool coloured = differs && frame.colour && is_colourful(*frame.colour);
  if (!differs || (coloured && tones_)) {
    margin_ = std::min(margin_ + kMarginPerSecond * seconds, kMostMargin);
    return;
  }
  margin_ -= seconds;
  if (margin_ >= 0 && !coloured) return;
  tones_ = !tones_;
  margin_ = std::min(kMarginPerSecond * observed_, kMarginAfterChange);
}

}  // namespace sandreel
