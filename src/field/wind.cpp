#include "field/wind.hpp"

#include <cassert>

namespace sandreel {
namespace {

// Each solve starts from 0: the last pressure has already moved the sand, so it is a poor first guess.
constexpr int kCycles = 2;

}  // namespace

const Grid& Wind::pressure(const Grid& density, const Grid& cover, float leak) {
  assert(density.size() == weight_.size() && cover.size() == weight_.size());
  const Stencils& run = stencils();
  const float sand = run.sum(density);
  const float wanted = run.sum(cover);
  if (sand < 1e-3F || wanted < 1e-3F) return still_;
  const float scale = sand / wanted;

  run.blur_mix(density, 1, cover, -scale, poisson_.source());
  run.blur_mix(density, 0.5F, cover, 0.5F * scale, weight_);
  poisson_.set_weight(weight_, leak);
  return poisson_.solve(kCycles);
}

}  // namespace sandreel
