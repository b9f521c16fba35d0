#include "sim/stability.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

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

float stiffest(const Params& params, float dt) {
  const bool rough = params.friction > 0 || params.rolling_friction > 0;
  const float springs =
      std::max(params.contact_law == ContactModel::kHertz ? kHertzSlope : 1, rough ? kRoughSprings : 1);
  // With c = ratio sqrt(2 k), the bound is a quadratic in dt sqrt(k).
  const float linear =
      std::numbers::sqrt2_v<float> * params.contact_damping * (rough ? kRoughDashpots : 1) / springs;
  const float budget = kContactBudget * (1 + std::min(params.damping * dt / 2, kMostDragBonus)) / springs;
  const float root = (std::sqrt(linear * linear + budget) - linear) / dt;
  return root * root;
}

}  // namespace

StableValues stable_values(const Params& params, float dt, float wind_period, float radius) {
  StableValues stable{};
  const auto limit = [&](std::string_view name, float asked, std::string_view remedy, float used) {
    if (used != asked) stable.limits.push_back({name, remedy, used});
    return used;
  };
  const bool capped = params.stepping == SteppingRule::kAdaptive && params.most_substeps < params.substeps;
  const std::string_view steps = capped ? "most_substeps" : "substeps";
  const float stiffness =
      limit("stiffness", params.stiffness, steps, std::min(params.stiffness, stiffest(params, dt)));
  const float cohesion = limit("cohesion", params.cohesion, "stiffness",
                               std::min(params.cohesion, kMostCohesiveOverlap * 2 * radius * stiffness));
  stable.boundary =
      limit("boundary", params.boundary, steps, std::min(params.boundary, kBoundaryBudget / (dt * dt)));
  stable.wind_response =
      limit("wind_response", params.wind_response, "wind_updates",
            std::max(params.wind_response, params.wind ? kLeastResponse * wind_period : 0));
  stable.contact = {
      .stiffness = stiffness,
      .dashpot = params.contact_damping * std::sqrt(2 * stiffness),
      .hertz_length = params.contact_law == ContactModel::kHertz ? radius * std::sqrt(kHertzOverlap) : 0,
      .friction = params.friction,
      .rolling_friction = params.rolling_friction,
      .adhesion = cohesion / (radius / 2)};
  return stable;
}

}  // namespace sandreel
