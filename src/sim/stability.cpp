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

// A wind that aims to deliver in under half of the time to its next update swings ever wider.
constexpr float kLeastResponse = 0.6F;

}  // namespace

StableValues stable_values(const Params& params, float dt, float wind_period) {
  // With c = ratio sqrt(2 k), the bound is a quadratic in dt sqrt(k).
  const float linear = std::numbers::sqrt2_v<float> * params.contact_damping;
  const float budget = kContactBudget * (1 + std::min(params.damping * dt / 2, kMostDragBonus));
  const float root = (std::sqrt(linear * linear + budget) - linear) / dt;

  StableValues stable{};
  stable.stiffness = std::min(params.stiffness, root * root);
  stable.dashpot = params.contact_damping * std::sqrt(2 * stable.stiffness);
  stable.boundary = std::min(params.boundary, kBoundaryBudget / (dt * dt));
  stable.wind_response = std::max(params.wind_response, kLeastResponse * wind_period);

  if (stable.stiffness != params.stiffness)
    stable.limits.push_back({"stiffness", "substeps", stable.stiffness});
  if (stable.boundary != params.boundary) stable.limits.push_back({"boundary", "substeps", stable.boundary});
  if (params.wind && stable.wind_response != params.wind_response) {
    stable.limits.push_back({"wind_response", "wind_updates", stable.wind_response});
  }
  return stable;
}

}  // namespace sandreel
