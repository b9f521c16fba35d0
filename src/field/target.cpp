#include "field/target.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <numeric>

#include "field/pyramid.hpp"
#include "field/signed_distance.hpp"
#include "field/stencils.hpp"
#include "support/numeric.hpp"

namespace sandreel {

namespace {

/// Sets each density off from those around it, the more so the less they differ already. Then applies the
/// curve.
void shape_tones(const ToneRule& rule, Grid& cover) {
  constexpr float kSurround = 0.06F;    // heights
  constexpr float kAmpleDetail = 0.2F;  // its root mean square
  constexpr float kMaxGain = 2;
  constexpr float kLevelling = 0.9F;
  if (rule.curve == 1 && rule.local_contrast == 0) return;
  const Stencils& run = stencils();
  const int level = Pyramid::level_for(kSurround * to_float(cover.height()));
  Pyramid pyramid;
  pyramid.build(cover, level + 1);
  Grid detail;
  pyramid.blurred(level, detail);
  run.combine(cover, 1, detail, -1, detail);
  double squares = 0;
  for (int y = 0; y < cover.height(); ++y)
    squares += std::transform_reduce(detail.row(y), detail.row(y) + cover.width(), detail.row(y), 0.F);
  const float spread = to_float(std::sqrt(squares / static_cast<double>(cover.size().area()))) + 1e-6F;
  const float gain = rule.local_contrast * std::clamp(kAmpleDetail / spread - 1, 0.F, kMaxGain);

  // A picture that is mostly dark, or mostly light, is also moved towards the middle.
  const float mean =
      (run.sum(cover) / to_float(cover.size().area()) - rule.floor) / std::max(1 - rule.floor, 1e-3F);
  const float bend = std::pow(std::log(0.5F) / std::log(std::clamp(mean, 0.3F, 0.7F)),
                              std::min(rule.local_contrast, 1.F) * kLevelling);
  std::array<float, 1024> curve{};
  const float last = to_float(curve.size() - 1);
  for (int k = 0; k < count_of(curve); ++k)
    curve[k] = std::pow(mix(rule.floor, 1, std::pow(to_float(k) / last, bend)), rule.curve);
  const float scale = last / std::max(1 - rule.floor, 1e-3F);
  for (int y = 0; y < cover.height(); ++y) {
    std::transform(cover.row(y), cover.row(y) + cover.width(), detail.row(y), cover.row(y),
                   [&](float density, float difference) {
                     return curve[static_cast<int>(
                         std::clamp((density + gain * difference - rule.floor) * scale + 0.5F, 0.F, last))];
                   });
  }
  cover.mirror_border();
}

Grid densities_of(const GreyPicture& picture, const ToneRule& rule, Size grid) {
  assert(rule.light > rule.dark);
  std::array<float, 256> densities{};
  for (int level = 0; level < 256; ++level) {
    const float tone = std::clamp((to_float(level) / 255 - rule.dark) / (rule.light - rule.dark), 0.F, 1.F);
    densities[level] = mix(rule.floor, 1, rule.invert ? 1 - tone : tone);
  }
  Grid fine(picture.size);
  for (int y = 0; y < fine.height(); ++y) {
    const std::uint8_t* grey = picture.row(fine.height() - 1 - y);
    std::transform(grey, grey + fine.width(), fine.row(y), [&](int level) { return densities[level]; });
  }
  return resample(fine, grid);
}

}  // namespace

Grid binarise(const GreyPicture& picture, ThresholdRule rule) {
  const auto min_white = static_cast<int>(std::ceil(rule.threshold * 255));
  const float bright = rule.invert ? 0 : 1;
  const float dark = 1 - bright;
  Grid mask(picture.size);
  each_band(mask.size(), [&](int bottom, int top) {
    for (int y = bottom; y < top; ++y) {
      const std::uint8_t* grey = picture.row(mask.height() - 1 - y);
      std::transform(grey, grey + mask.width(), mask.row(y),
                     [=](int value) { return value >= min_white ? bright : dark; });
    }
  });
  return mask;
}

Target make_target(const GreyPicture& picture, ThresholdRule rule, Size grid) {
  const Grid mask = binarise(picture, rule);
  Target target{resample(mask, grid), resample(signed_distance(mask), grid, 1 / to_float(mask.height()))};
  target.white_fraction = stencils().sum(target.cover) / to_float(grid.area());

  return target;
}

Target make_rough_target(const GreyPicture& picture, ThresholdRule rule, Size grid) {
  Target target{resample(binarise(picture, rule), grid), Grid(grid)};
  for (int y = 0; y < grid.height; ++y) {
    std::transform(target.cover.row(y), target.cover.row(y) + grid.width, target.distance.row(y),
                   [](float cover) { return cover > 0.25F ? 1.F : 0.F; });
  }
  const Grid cells = signed_distance(target.distance);
  stencils().combine(cells, 1 / to_float(grid.height), cells, 0, target.distance);
  target.white_fraction = stencils().sum(target.cover) / to_float(grid.area());
  return target;
}

Target make_target(const GreyPicture& picture, ToneRule rule, Size grid) {
  Target target{densities_of(picture, rule, grid), Grid(grid)};
  shape_tones(rule, target.cover);
  target.distance.fill(-1);
  target.white_fraction = stencils().sum(target.cover) / to_float(grid.area());
  return target;
}

Target make_target(const GreyPicture& picture, ToneRule rule, Target outline) {
  constexpr float kLeastDensity = 0.25F;  // so that a black logo, or dark hair, keeps its outline
  const Size grid = outline.cover.size();
  rule.floor = std::max(rule.floor, kLeastDensity);
  Grid tones = densities_of(picture, rule, grid);
  // What lies outside takes the mean tone, so that it adds nothing to the contrast.
  double inside = 0;
  each_cell(grid, [&](int x, int y) { inside += tones.row(y)[x] * outline.cover.row(y)[x]; });
  const float mean = to_float(inside) / std::max(stencils().sum(outline.cover), 1e-6F);
  each_cell(grid,
            [&](int x, int y) { tones.row(y)[x] = mix(mean, tones.row(y)[x], outline.cover.row(y)[x]); });
  tones.mirror_border();
  shape_tones(rule, tones);
  each_cell(grid, [&](int x, int y) { outline.cover.row(y)[x] *= tones.row(y)[x]; });
  outline.cover.mirror_border();
  outline.white_fraction = stencils().sum(outline.cover) / to_float(grid.area());
  return outline;
}

Target empty_target(Size grid) {
  Target target{Grid(grid), Grid(grid)};
  target.distance.fill(1);
  return target;
}

void blend(const Target& from, const Target& to, float fraction, Target& result) {
  assert(from.cover.size() == to.cover.size());
  if (result.cover.size() != to.cover.size()) result = to;
  stencils().combine(from.cover, 1 - fraction, to.cover, fraction, result.cover);
  stencils().combine(from.distance, 1 - fraction, to.distance, fraction, result.distance);
  result.white_fraction = mix(from.white_fraction, to.white_fraction, fraction);
}

}  // namespace sandreel
