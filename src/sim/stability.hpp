#pragma once

#include "params/limits.hpp"
#include "params/params.hpp"
#include "sim/forces.hpp"

namespace sandreel {

/// A wind that aims to deliver in under half of the time to its next update swings ever wider.
constexpr float kLeastResponse = 0.6F;

/// The user's values, lowered where a time step could not bear them.
struct StableValues {
  ContactLaw contact;  ///< Between two grains.
  float boundary;
  float wind_response;
  Limits limits;
};

/// `dt` is the substep, `wind_period` the longest time between two updates of the wind, and `radius` the
/// grains' mean.
StableValues stable_values(const Params& params, float dt, float wind_period, float radius);

}  // namespace sandreel
