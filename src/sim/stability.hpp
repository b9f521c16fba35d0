#pragma once

#include "params/limits.hpp"
#include "params/params.hpp"

namespace sandreel {

/// The user's values, lowered where a time step could not bear them.
struct StableValues {
  float stiffness;
  float dashpot;
  float boundary;
  float wind_response;
  Limits limits;
};

/// `dt` is the substep, and `wind_period` the longest time between two updates of the wind.
StableValues stable_values(const Params& params, float dt, float wind_period);

}  // namespace sandreel
