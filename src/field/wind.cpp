#include "field/wind.hpp"

#include <cassert>

namespace sandreel {
namespace {

// Each solve starts from 0: the last pressure has already moved the sand, so it is a poor first guess.
constexpr int kCycles = 2;

}  // namespace

const Grid& Wind::pressure(const Grid& density, const Grid& cover, float leak) {
  assert(density.size() == mixed_.size() && cover.size() == mixed_.size());
  const Stencils& run = stencils();
  const float sand = run.sum(density);
  const float wanted = run.sum(cover);
  if (sand < 1e-3F || wanted < 1e-3F) return still_;
  const float scale = sand / wanted;

  const auto blur_mix = [&](float density_weight, float cover_weight, Grid& result) {
    run.combine(density, density_weight, cover, cover_weight * scale, mixed_);
    mixed_.mirror_border();
    run.blur(mixed_, result);
  };
  blur_mix(1, -1, poisson_.source());
  blur_mix(0.5F, 0.5F, weight_);
  poisson_.set_weight(weight_, leak);
  return poisson_.solve(kCycles);
}

}  // namespace sandreel
