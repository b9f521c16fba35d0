#include "field/target.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "field/signed_distance.hpp"
#include "field/stencils.hpp"
#include "support/numeric.hpp"

namespace sandreel {

Grid binarise(const GreyPicture& picture, ThresholdRule rule) {
  const auto min_white = static_cast<int>(std::ceil(rule.threshold * 255));
  const float bright = rule.invert ? 0 : 1;
  const float dark = 1 - bright;
  Grid mask(picture.size);
  for (int y = 0; y < mask.height(); ++y) {
    const std::uint8_t* grey = picture.row(mask.height() - 1 - y);
    std::transform(grey, grey + mask.width(), mask.row(y),
                   [=](int value) { return value >= min_white ? bright : dark; });
  }
  return mask;
}

Target make_target(const GreyPicture& picture, ThresholdRule rule, Size grid) {
  const Grid mask = binarise(picture, rule);
  Target target{resample(mask, grid), resample(signed_distance(mask), grid)};
  target.white_fraction = stencils().sum(target.cover) / to_float(grid.area());
  stencils().combine(target.distance, 1 / to_float(mask.height()), target.distance, 0, target.distance);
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
  Target target{resample(fine, grid), Grid(grid)};
  target.distance.fill(-1);
  target.white_fraction = stencils().sum(target.cover) / to_float(grid.area());
  return target;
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
