#include "field/wind.hpp"

namespace sandreel {
namespace {

// The solve starts from 0 each time: the last pressure has by then done its work, and is no guide.
constexpr int kCycles = 2;

}  // namespace

const Grid& Wind::pressure(const Grid& density, const Grid& cover, float leak) {
  const Stencils& run = stencils();
  const float sand = run.sum(density);
  const float wanted = run.sum(cover);
  if (sand < 1e-3F || wanted < 1e-3F) return still_;
  const float scale = sand / wanted;

  const auto blur_mix = [&](float density_share, float cover_share, Grid& result) {
    run.combine(density, density_share, cover, cover_share * scale, mixed_);
    mixed_.mirror_border();
    run.blur(mixed_, result);
  };
  blur_mix(1, -1, poisson_.source());
  blur_mix(0.5F, 0.5F, weight_);
  poisson_.set_weight(weight_, leak);
  return poisson_.solve(kCycles);
}

}  // namespace sandreel
