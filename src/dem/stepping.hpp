#pragma once

#include "dem/forces.hpp"
#include "field/stencils.hpp"
#include "field/target.hpp"
#include "params/limits.hpp"
#include "params/params.hpp"
#include "snapshot/figures.hpp"

namespace sandreel {

/// A wind whose response is under half of the time between its updates oscillates and grows.
constexpr float kMinResponse = 0.6F;

/// The user's values, limited where the time step would make them unstable, unless `safe_steps` is off.
struct StableValues {
  ContactLaw contact;  ///< Between two grains.
  float boundary;
  float wind_response;
  Limits limits;
};

/// `dt` is the substep, `wind_period` the longest time between two updates of the wind, and `radius` the
/// grains' mean.
StableValues stable_values(const Physics& physics, float dt, float wind_period, float radius);

/// On the held sand and on the heap. `pair` is from `stable_values`.
Forces forces_for(const Physics& physics, const ContactLaw& pair, glm::vec2 box);

inline bool is_rough(const Physics& physics) { return physics.friction > 0 || physics.rolling_friction > 0; }

/// The longest substep that is stable with this stiffness, without the help of any drag.
float longest_substep(Physics physics);

/// The wind's grip and the boundary's push, weakened as `hold` says. Weightless sand gains weight.
Physics loosened(Physics physics);

/// Weightless sand may fill its box, and is too soft to pile up. So with next to no `hold` it becomes a pour,
/// whose sand falls into dunes or out of the frame.
Physics dropped(Physics physics);

/// How a step is divided into substeps, and the values that are stable with them.
struct Stepping {
  int substeps;
  int wind_updates;
  float dt;
  StableValues stable;

  [[nodiscard]] int first_substep(int update) const { return substeps * update / wind_updates; }
  [[nodiscard]] DriveRule drive_rule(const Physics& physics) const;
};

/// The number of substeps in `seconds`, at a given number for each 1/30 s.
int count_for(float per_reference, float seconds);

/// How fast the sand must move, for adaptive stepping.
class MotionEstimate {
 public:
  /// For a step from one target to another. `density` is that of the last step, and may be empty.
  void observe(const Grid& density, const Target& from, const Target& to, float seconds);

  /// The substeps that the step needs, over those of moderate motion.
  [[nodiscard]] float need() const;

 private:
  float speed_ = 0;  ///< Heights a second.
};

/// For grains of a mean `radius`, and a step of `seconds` that may do the fraction `effort` of its work.
/// Fixed stepping ignores `need`.
Stepping plan_step(const Physics& physics, float radius, float seconds, float need, float effort);

/// Of moderate motion at full effort.
ContactFigures contact_figures(const Physics& physics, float radius);

/// A step that is so many times shorter than 1/30 s, as nearly as whole substeps of the same length allow.
float slow_step_seconds(const Physics& physics, int slowing);

}  // namespace sandreel
