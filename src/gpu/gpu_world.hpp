#pragma once

#include <optional>

#include "dem/stepping.hpp"
#include "gpu/gpu_pour.hpp"

namespace sandreel::gpu {

/// As solver/world.hpp with its sand and its flock: the order of a step's kernels. It lives on the device's
/// thread.
class GpuWorld {
 public:
  GpuWorld(Device& device, const SolverState& state, std::uint64_t seed);

  /// As `Solver::prepare`. It takes all the memory that the step needs, or throws GpuError before it takes
  /// any.
  Size prepare(const Physics& physics, float seconds);
  StepStats step(const SolverStep& step);

  /// It stalls.
  [[nodiscard]] bool at_rest();

  /// Whether most slots are no longer needed.
  [[nodiscard]] bool oversized() const { return parts_.pool.room() > 3 * room_needed(); }

  Parts& parts() { return parts_; }
  [[nodiscard]] const Sizing& sizing() const { return sizing_; }
  [[nodiscard]] const Physics& physics() const { return physics_; }
  [[nodiscard]] bool has_trails() const { return trails_; }
  [[nodiscard]] NearGrid grid_for_all() const;

 private:
  [[nodiscard]] int room_needed() const;
  void begin_step(const SolverStep& step);
  void update(const SolverStep& step, float elapsed, float seconds);
  void balance(int wanted);
  void follow_trails(float seconds, float length);
  StepStats step_sand(const SolverStep& step);
  StepStats step_flock(const SolverStep& step);

  Parts parts_;
  Sizing sizing_;
  Physics asked_;
  Physics physics_;  ///< Of the particles that draw the picture.
  Tools tools_;
  MotionEstimate motion_;
  std::optional<GpuPour> pour_;
  int steps_since_pour_ = 0;
  float white_fraction_ = 0;
  uint tick_;
  bool trails_ = false;
  std::optional<bool> at_rest_;
};

}  // namespace sandreel::gpu
