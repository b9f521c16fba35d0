#pragma once

#include <vector>

#include "population/population.hpp"
#include "pour/sweep.hpp"
#include "support/glsl.hpp"

namespace sandreel {

/// A grain in free flight. It touches nothing, so it takes large steps.
struct AirGrain : Identity {
  vec2 position{};
  vec2 velocity{};
  float radius = 0;
  float drag = 1;  ///< Over the mean.
  int state = kAheadState;
  float spin = 0;   ///< Radians a second.
  float age = 0;    ///< As in Particle.
  float aim = 0;    ///< The height that dyed sand is poured for,
  vec2 foreseen{};  ///< and where that place will be at the horizon.
};

/// A grain that another layer has taken stays here, with that layer's state, until the step ends. So does one
/// that has gone.
using Air = std::vector<AirGrain>;

#include "shaders/rules/pour.glsl"

#include "shaders/rules/heap.glsl"

}  // namespace sandreel
