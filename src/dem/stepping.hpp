#pragma once

#include "dem/forces.hpp"
#include "field/target.hpp"
#include "params/limits.hpp"
#include "params/params.hpp"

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
StableValues stable_values(const Physics& physics, float dt, float wind_period, float radius);

/// How a stretch of time is cut, and the values that its cuts can bear.
struct Stepping {
  int substeps;
  int wind_updates;
  float dt;
  StableValues stable;
};

/// How many whole steps a rate for each 1/30 s comes to in `seconds`.
int count_for(float per_reference, float seconds);

/// How fast the sand must move, for adaptive stepping.
class Haste {
 public:
  /// Takes in a step from one target to another. `density` is where the sand was last seen, if it was.
  void observe(const Grid& density, const Target& from, const Target& to, float seconds);

  /// The substeps that the step needs, over those of moderate motion.
  [[nodiscard]] float need() const;

 private:
  float speed_ = 0;  ///< Heights a second.
};

/// For grains of a mean `radius`, and a step of `seconds` that may do the share `effort` of its work.
/// Fixed stepping ignores `need`.
Stepping plan_step(const Physics& physics, float radius, float seconds, float need, float effort);

}  // namespace sandreel
