#include "engine/bars.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "field/exposure.hpp"
#include "field/stencils.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kBlack = 10;          // the brightest that a bar may be
constexpr int kDeepBlack = 3;       // which tells it from a dark scene
constexpr int kEdgePixels = 3;      // over which scaling blurs an edge
constexpr float kLitShare = 0.35F;  // of a line of the picture; subtitles in a bar light less

/// The columns of a picture or its rows, counted from one of its edges.
class Lines {
 public:
  Lines(const GreyPicture& picture, int axis, bool from_end) {
    const glm::ivec2 size(picture.size.width, picture.size.height);
    const glm::ivec2 strides(1, size.x);
    const int spacing = size[1 - axis] / kSamples;
    const int margin = (size[1 - axis] - 1 - (kSamples - 1) * spacing) / 2;
    count_ = size[axis];
    first_ = &picture.pixels.at((from_end ? (count_ - 1) * strides[axis] : 0) + margin * strides[1 - axis]);
    inward_ = from_end ? -strides[axis] : strides[axis];
    along_ = std::ptrdiff_t{spacing} * strides[1 - axis];
  }

  /// The fraction of a line that is brighter than `level`.
  [[nodiscard]] float lit(int line, int level) const {
    const std::uint8_t* pixel = first_ + std::clamp(line, 0, count_ - 1) * inward_;
    int count = 0;
    for (int k = 0; k < kSamples; ++k) count += int{pixel[k * along_]} > level ? 1 : 0;
    return to_float(count) / kSamples;
  }

  /// By which two depths may differ, and count as equal.
  [[nodiscard]] int tolerance() const { return kEdgePixels + count_ / 80; }

  /// The lines before the first that is lit.
  [[nodiscard]] int dark_depth(int black) const {
    int depth = 0;
    while (depth < deepest() && lit(depth, black) < kLitShare) ++depth;
    return depth;
  }

  /// The depth at which black ends in a straight edge, if it does.
  [[nodiscard]] std::optional<int> edge(int black) const {
    const int depth = dark_depth(black);
    const bool straight = depth > kEdgePixels && depth < deepest() &&
                          lit(depth - kEdgePixels, black) < 0.1F &&
                          lit(depth + kEdgePixels, black + 8) >= kLitShare;
    return straight ? std::optional(depth) : std::nullopt;
  }

  /// Whether a little of the picture comes up to this depth, and stops there. A dark scene shows no more.
  [[nodiscard]] bool touches(int depth, int black) const {
    return lit(depth - kEdgePixels, black) == 0 && lit(depth + kEdgePixels, black) > 0.1F;
  }

  /// Whether what lies between bars of this depth reaches both their ends, and has a figure on it. A plain
  /// shape on black does neither.
  [[nodiscard]] bool frames_a_silhouette(int depth) const {
    constexpr int kLeastContrast = 40;
    std::uint8_t darkest = 255;
    std::uint8_t brightest = 0;
    for (int line = depth + tolerance(); line < count_ - depth - tolerance(); line += kEdgePixels) {
      for (int k = 0; k < kSamples; ++k) {
        darkest = std::min(darkest, first_[line * inward_ + k * along_]);
        brightest = std::max(brightest, first_[line * inward_ + k * along_]);
      }
    }
    return brightest - darkest > kLeastContrast && lit(depth + kEdgePixels, kBlack) > 0.97F;
  }

 private:
  static constexpr int kSamples = 60;

  /// An upright film in a wide frame has bars of a third.
  [[nodiscard]] int deepest() const { return count_ * 2 / 5; }

  const std::uint8_t* first_;
  std::ptrdiff_t inward_;
  std::ptrdiff_t along_;
  int count_;
};

/// The depth of the bars that one picture shows, or 0.
int depth_shown(const Lines& first, const Lines& second) {
  for (const int black : {kBlack, kDeepBlack}) {
    const std::optional<int> one = first.edge(black);
    const std::optional<int> other = second.edge(black);
    if (one && other && std::abs(*one - *other) <= first.tolerance()) return std::max(*one, *other);
    if (one && second.touches(*one, black)) return *one;
    if (other && first.touches(*other, black)) return *other;
  }
  return 0;
}

}  // namespace

void BarFinder::observe_pair(const GreyPicture& picture, int axis, double time) {
  constexpr double kSteadySeconds = 0.5;
  Pair& pair = pairs_.at(axis);
  const Lines first(picture, axis, false);
  const Lines second(picture, axis, true);
  const int tolerance = first.tolerance();

  const int in_bar = pair.depth - tolerance - kEdgePixels;
  if (pair.depth > 0 && std::max(first.lit(in_bar, kBlack), second.lit(in_bar, kBlack)) >= kLitShare)
    pair = {.never_lit = 0};
  pair.never_lit = std::min({pair.never_lit, first.dark_depth(kBlack), second.dark_depth(kBlack)});

  const int depth = depth_shown(first, second);
  if (std::abs(depth - pair.candidate) > 2 || time < pair.since) {
    pair.candidate = depth;
    pair.since = time;
  }
  if (depth <= (pair.depth > 0 ? pair.depth + tolerance : 0)) return;
  // Anything that moves over black has equal margins for a moment, and a silhouette may have them for long.
  const bool from_start = pair.never_lit > kEdgePixels && depth <= pair.never_lit + tolerance;
  if (!from_start && time < pair.since + kSteadySeconds) return;
  if (kind_of(picture) == PictureKind::kManyTones || (from_start && first.frames_a_silhouette(depth)))
    pair.depth = depth;
}

glm::ivec2 BarFinder::observe(const GreyPicture& picture, double time) {
  concurrently([&] { observe_pair(picture, 0, time); }, [&] { observe_pair(picture, 1, time); });
  glm::ivec2 bars(0);
  for (int axis = 0; axis < 2; ++axis) {
    if (pairs_.at(axis).depth > 0) bars[axis] = pairs_.at(axis).depth + kEdgePixels;
  }
  return bars;
}

void clear_bars(const Frame& frame, Target& target) {
  if (frame.bars == glm::ivec2(0)) return;
  const glm::vec2 cells(target.cover.width(), target.cover.height());
  const glm::vec2 bars =
      glm::vec2(frame.bars) / glm::vec2(frame.picture->size.width, frame.picture->size.height);
  // An edge with no bar is no outline.
  const glm::vec2 reach = cells * glm::mix(0.5F - bars, glm::vec2(2), glm::equal(frame.bars, glm::ivec2(0)));
  for (int y = 0; y < target.cover.height(); ++y) {
    float* cover = target.cover.row(y);
    float* distance = target.distance.row(y);
    for (int x = 0; x < target.cover.width(); ++x) {
      const glm::vec2 beyond = glm::abs(glm::vec2(x, y) + 0.5F - cells / 2.F) - reach;
      const float outside = std::max(beyond.x, beyond.y);
      cover[x] *= std::clamp(0.5F - outside, 0.F, 1.F);
      distance[x] = std::max(distance[x], outside / cells.y);
    }
  }
  target.cover.mirror_border();
  target.distance.mirror_border();
  target.white_fraction = stencils().sum(target.cover) / (cells.x * cells.y);
}

}  // namespace sandreel
