#include "sim/stepping.hpp"

#include <algorithm>
#include <cmath>

#include "field/stencils.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kModerateSpeed = 0.04F;   // heights/s, as a mean over all the sand
constexpr float kCalmingSeconds = 0.07F;  // sand goes on jostling after it has arrived

Stepping cut(const Params& params, float radius, float seconds, float share) {
  const int substeps = count_for(to_float(params.substeps) * share, seconds);
  const int updates = std::min(count_for(to_float(params.wind_updates) * share, seconds), substeps);
  const int longest_run = (substeps + updates - 1) / updates;
  const float dt = seconds / to_float(substeps);
  return {substeps, updates, dt, stable_values(params, dt, dt * to_float(longest_run), radius)};
}

}  // namespace

int count_for(float per_reference, float seconds) {
  const double exact = seconds / kReferenceSeconds * per_reference;
  // A frame that is long only by the rounding of its timestamp gets no extra one.
  return std::max(1, static_cast<int>(std::ceil(exact - std::min(0.15, 0.025 * exact))));
}

void Haste::observe(const Grid& density, const Target& from, const Target& to, float seconds) {
  // Sand outside the coming shape has to reach it, and the new parts of that shape have to be reached.
  const Stencils& run = stencils();
  const Grid& sand = density.size() == to.cover.size() ? density : from.cover;
  const float leaving = to.white_share > 0 ? run.sum_outside(sand, to.distance) : 0;
  const float arriving = run.sum_outside(to.cover, from.distance);
  const float amount = std::max({run.sum(sand), to_float(to.cover.size().area()) * to.white_share, 1.F});
  speed_ = std::max((leaving + arriving) / amount / seconds, speed_ * std::exp(-seconds / kCalmingSeconds));
}

// A cut is many times faster than moderate motion, and each further substep gains less than the last.
float Haste::need() const { return std::pow(speed_ / kModerateSpeed, 0.25F); }

Stepping plan_step(const Params& params, float radius, float seconds, float need, float effort) {
  if (params.stepping == SteppingRule::kFixed) return cut(params, radius, seconds, effort);
  const auto bounded = [&](float share) {
    const float wanted =
        std::max(std::round(share * to_float(params.substeps)), to_float(params.least_substeps));
    return std::min(wanted, to_float(params.most_substeps)) / to_float(params.substeps);
  };
  // Finer steps are of use only if they buy harder grains and a quicker wind.
  const float gain = std::max(bounded(need), 1.F);
  Params keener = params;
  keener.stiffness *= gain * gain;
  keener.wind_response /= gain;
  Stepping stepping = cut(keener, radius, seconds, bounded(need) * effort);
  // That calm sand is softer is no fault, so the limits are those of moderate motion.
  stepping.stable.limits = cut(params, radius, seconds, std::min(bounded(1), 1.F) * effort).stable.limits;
  return stepping;
}

}  // namespace sandreel
