// Lucas and Kanade's method, from coarse to fine. Where a window has no texture, it keeps the coarser answer.
#include "field/flow.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <utility>

#include "field/stencils.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {
namespace {

constexpr int kFlowLevels = 4;
constexpr int kFlowBlock = 1 << kFlowLevels;
constexpr float kFinestFlowPixels = 28000;

constexpr float kFlowInertia = 2e-4F;       // a window with a smaller sum of squared gradients moves little
constexpr float kOutlier = 0.08F;           // a pixel that differs by this much counts half
constexpr float kLongestCorrection = 1.5F;  // pixels
constexpr float kFlowNoise = 0.03F;         // pixels: less is taken for the noise of a still picture

// The mean difference that is left across a cut once the flow is followed: over the pictures' contrast, and
// beyond that.
constexpr float kCutDifference = 0.28F;
constexpr float kLeastCutDifference = 0.012F;

/// In pixels of the level that it is found on, with one cell for four of them.
using Components = std::array<Grid, 2>;

Size half_of(Size size) { return {size.width / 2, size.height / 2}; }

Grid smoothed(Grid source) {
  Grid result(source.size());
  source.mirror_border();
  stencils().blur(source, result);
  result.mirror_border();
  return result;
}

Grid doubled(const Grid& coarse, float gain) {
  Grid fine({2 * coarse.width(), 2 * coarse.height()});
  stencils().prolong_add(coarse, fine);
  stencils().combine(fine, gain, fine, 0, fine);
  fine.mirror_border();
  return fine;
}

/// Both pictures, each moved halfway along a flow.
struct Meeting {
  Grid mean;
  Grid difference;  ///< It is 0 where either is out of the frame.
};

Meeting meeting_of(const Grid& from, const Grid& to, const Components& fine) {
  Meeting met{Grid(from.size()), Grid(from.size())};
  const glm::vec2 size(from.width(), from.height());
  each_cell(from.size(), [&](int x, int y) {
    const glm::vec2 at = glm::vec2(x, y) + 0.5F;
    const glm::vec2 half = 0.5F * glm::vec2(fine[0].row(y)[x], fine[1].row(y)[x]);
    const float before = from.interpolate(at - half);
    const float after = to.interpolate(at + half);
    const glm::vec2 room = glm::min(at, size - at) - glm::abs(half);
    met.mean.row(y)[x] = (before + after) / 2;
    met.difference.row(y)[x] = std::min(room.x, room.y) > 0 ? after - before : 0;
  });
  met.mean.mirror_border();
  return met;
}

/// One Gauss-Newton step. Returns the mean difference between the pictures before it.
float refine(const Grid& from, const Grid& to, Components& flow) {
  const Components fine{doubled(flow[0], 1), doubled(flow[1], 1)};
  const Meeting met = meeting_of(from, to, fine);
  const Size size = flow[0].size();
  std::array<Grid, 5> sums;  // of the normal equations: xx, xy, yy, and their right side
  sums.fill(Grid(size));
  float difference = 0;
  each_cell(from.size(), [&](int x, int y) {
    const float* mean = met.mean.row(y) + x;
    const glm::vec2 slope =
        0.5F * glm::vec2(mean[1] - mean[-1], mean[met.mean.stride()] - mean[-met.mean.stride()]);
    const float left = met.difference.row(y)[x];
    const glm::vec2 weighed = slope / (1 + left * left / (kOutlier * kOutlier));
    const float explained = slope.x * fine[0].row(y)[x] + slope.y * fine[1].row(y)[x] - left;
    const std::array terms{weighed.x * slope.x, weighed.x * slope.y, weighed.y * slope.y,
                           weighed.x * explained, weighed.y * explained};
    for (int k = 0; k < count_of(sums); ++k) sums[k].row(y / 2)[x / 2] += terms[k];
    difference += std::abs(left);
  });
  for (Grid& sum : sums) sum = smoothed(smoothed(std::move(sum)));
  each_cell(size, [&](int x, int y) {
    const auto sum = [&](int k) { return sums[k].row(y)[x]; };
    const glm::vec2 old(flow[0].row(y)[x], flow[1].row(y)[x]);
    const glm::vec2 diagonal = glm::vec2(sum(0), sum(2)) + kFlowInertia;
    const glm::vec2 right = glm::vec2(sum(3), sum(4)) + kFlowInertia * old;
    const glm::vec2 solved =
        glm::vec2(diagonal.y * right.x - sum(1) * right.y, diagonal.x * right.y - sum(1) * right.x) /
        (diagonal.x * diagonal.y - sum(1) * sum(1));
    const glm::vec2 next = glm::clamp(solved, old - kLongestCorrection, old + kLongestCorrection);
    flow[0].row(y)[x] = next.x;
    flow[1].row(y)[x] = next.y;
  });
  for (Grid& component : flow) component = smoothed(std::move(component));
  return difference / to_float(from.size().area());
}

/// The mean distance of its brightnesses from their mean.
float contrast_of(const Grid& picture) {
  const auto pixels = to_float(picture.size().area());
  const float mean = stencils().sum(picture) / pixels;
  float sum = 0;
  each_cell(picture.size(), [&](int x, int y) { sum += std::abs(picture.row(y)[x] - mean); });
  return sum / pixels;
}

}  // namespace

Size flow_grid(float aspect) {
  const float rows = std::sqrt(kFinestFlowPixels / aspect);
  const auto cells = [](float pixels) {
    return std::max(round_to_int(pixels / kFlowBlock), 1) * kFlowBlock / 2;
  };
  return {cells(rows * aspect), cells(rows)};
}

FlowPyramid flow_pyramid(const GreyPicture& picture, float aspect) {
  Grid levels(picture.size);
  for (int y = 0; y < levels.height(); ++y)
    std::copy_n(picture.row(levels.height() - 1 - y), levels.width(), levels.row(y));
  const Size cells = flow_grid(aspect);
  FlowPyramid pyramid{smoothed(resample(levels, {2 * cells.width, 2 * cells.height}, 1.F / 255))};
  while (count_of(pyramid) < kFlowLevels)
    pyramid.push_back(smoothed(resample(pyramid.back(), half_of(pyramid.back().size()))));
  return pyramid;
}

std::optional<VectorField> flow_between(const FlowPyramid& from, const FlowPyramid& to, float aspect) {
  assert(count_of(from) == kFlowLevels && from[0].size() == to[0].size());
  Components flow;
  flow.fill(Grid(half_of(from.back().size())));
  float difference = 0;
  for (int level = kFlowLevels - 1; level >= 0; --level) {
    for (int pass = 0; pass <= level; ++pass)
      with_wide_vectors([&] { difference = refine(from[level], to[level], flow); });
    if (level > 0) flow = {doubled(flow[0], 2), doubled(flow[1], 2)};
  }
  const float contrast = (contrast_of(from[1]) + contrast_of(to[1])) / 2;
  if (difference > kCutDifference * contrast + kLeastCutDifference) return std::nullopt;
  VectorField result(flow[0].size());
  const glm::vec2 pixel = glm::vec2(aspect, 1) / glm::vec2(from[0].width(), from[0].height());
  each_cell(result.size(), [&](int x, int y) {
    const glm::vec2 moved(flow[0].row(y)[x], flow[1].row(y)[x]);
    const float squared = moved.x * moved.x + moved.y * moved.y;
    result.set(x, y, moved * pixel * std::clamp(squared / (kFlowNoise * kFlowNoise) - 1, 0.F, 1.F));
  });
  return result;
}

float change_at(glm::vec2 place, const FlowPyramid& from, const FlowPyramid& to, const VectorField& flow,
                float aspect) {
  assert(from[1].size() == flow.size());
  const glm::vec2 cells_per_height = glm::vec2(flow.size().width, flow.size().height) / glm::vec2(aspect, 1);
  const glm::vec2 at = place * cells_per_height;
  return std::abs(to[1].interpolate(at) - from[1].interpolate(at - flow.interpolate(at) * cells_per_height));
}

}  // namespace sandreel
