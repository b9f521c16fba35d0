#include "dem/stepping.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "field/stencils.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

// With implicit drag, symplectic Euler is stable while m (k dt² + 2 c dt) < 4 (1 + damping dt / 2), where
// m, the stiffest mode over one contact, is 6 for a hexagonal packing.
constexpr float kContactBudget = 0.6F;
constexpr float kMostDragBonus = 0.4F;    // grains that are leaving have little drag to count on
constexpr float kBoundaryBudget = 0.25F;  // for boundary dt²: it is one more spring

// Hertz's law is as hard as the linear one at this overlap, over the diameter, and is linear beyond it.
// Just short of it, its slope is half as steep again.
constexpr float kHertzOverlap = 0.1F;
constexpr float kHertzSlope = 1.5F;

// Friction's springs and dashpots also turn the grains, which adds stiffer modes.
constexpr float kRoughSprings = 1.4F;
constexpr float kRoughDashpots = 2;

constexpr float kMostCohesiveOverlap = 0.1F;  // over the diameter

float stiffest(const Physics& physics, float dt) {
  const bool rough = physics.friction > 0 || physics.rolling_friction > 0;
  const float springs =
      std::max(physics.contact_law == ContactModel::kHertz ? kHertzSlope : 1, rough ? kRoughSprings : 1);
  // With c = ratio sqrt(2 k), the bound is a quadratic in dt sqrt(k).
  const float linear =
      std::numbers::sqrt2_v<float> * physics.contact_damping * (rough ? kRoughDashpots : 1) / springs;
  const float budget = kContactBudget * (1 + std::min(physics.damping * dt / 2, kMostDragBonus)) / springs;
  const float root = (std::sqrt(linear * linear + budget) - linear) / dt;
  return root * root;
}

constexpr float kModerateSpeed = 0.04F;   // heights/s, as a mean over all the sand
constexpr float kCalmingSeconds = 0.07F;  // sand goes on jostling after it has arrived

Stepping cut(const Physics& physics, float radius, float seconds, float share) {
  const int substeps = count_for(to_float(physics.substeps) * share, seconds);
  const int updates = std::min(count_for(to_float(physics.wind_updates) * share, seconds), substeps);
  const int longest_run = (substeps + updates - 1) / updates;
  const float dt = seconds / to_float(substeps);
  return {substeps, updates, dt, stable_values(physics, dt, dt * to_float(longest_run), radius)};
}

}  // namespace

StableValues stable_values(const Physics& physics, float dt, float wind_period, float radius) {
  StableValues stable{};
  const auto limit = [&](std::string_view name, float asked, std::string_view remedy, float used) {
    if (used != asked) stable.limits.push_back({name, remedy, used});
    return used;
  };
  const bool capped = physics.stepping == SteppingRule::kAdaptive && physics.most_substeps < physics.substeps;
  const std::string_view steps = capped ? "most_substeps" : "substeps";
  const float stiffness =
      limit("stiffness", physics.stiffness, steps, std::min(physics.stiffness, stiffest(physics, dt)));
  const float cohesion = limit("cohesion", physics.cohesion, "stiffness",
                               std::min(physics.cohesion, kMostCohesiveOverlap * 2 * radius * stiffness));
  stable.boundary =
      limit("boundary", physics.boundary, steps, std::min(physics.boundary, kBoundaryBudget / (dt * dt)));
  stable.wind_response =
      limit("wind_response", physics.wind_response, "wind_updates",
            std::max(physics.wind_response, physics.wind ? kLeastResponse * wind_period : 0));
  stable.contact = {
      .stiffness = stiffness,
      .dashpot = physics.contact_damping * std::sqrt(2 * stiffness),
      .hertz_length = physics.contact_law == ContactModel::kHertz ? radius * std::sqrt(kHertzOverlap) : 0,
      .friction = physics.friction,
      .rolling_friction = physics.rolling_friction,
      .adhesion = cohesion / (radius / 2)};
  return stable;
}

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

Stepping plan_step(const Physics& physics, float radius, float seconds, float need, float effort) {
  if (physics.stepping == SteppingRule::kFixed) return cut(physics, radius, seconds, effort);
  const auto bounded = [&](float share) {
    const float wanted =
        std::max(std::round(share * to_float(physics.substeps)), to_float(physics.least_substeps));
    return std::min(wanted, to_float(physics.most_substeps)) / to_float(physics.substeps);
  };
  // Finer steps are of use only if they buy harder grains and a quicker wind.
  const float gain = std::max(bounded(need), 1.F);
  Physics keener = physics;
  keener.stiffness *= gain * gain;
  keener.wind_response /= gain;
  Stepping stepping = cut(keener, radius, seconds, bounded(need) * effort);
  // That calm sand is softer is no fault, so the limits are those of moderate motion.
  stepping.stable.limits = cut(physics, radius, seconds, std::min(bounded(1), 1.F) * effort).stable.limits;
  return stepping;
}

}  // namespace sandreel
