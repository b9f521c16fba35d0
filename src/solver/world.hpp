#pragma once

#include <cstdint>
#include <optional>

#include "field/grid.hpp"
#include "field/marks.hpp"
#include "field/stencils.hpp"
#include "field/wind.hpp"
#include "params/params.hpp"
#include "population/balancer.hpp"
#include "population/population.hpp"
#include "population/tools.hpp"
#include "population/trails.hpp"
#include "pour/pour.hpp"
#include "solver/solver.hpp"

namespace sandreel {

/// What sand and boids have in common on the CPU: the box, the population, the tools, the target and the
/// wind.
class World {
 public:
  World(float aspect, std::uint64_t seed, std::uint64_t first_id)
      : box_(aspect, 1), sizing_(aspect), population_(box_, seed, first_id), density_(box_) {}

  /// Appends the held particles to `particles`.
  World(const SolverState& state, std::uint64_t seed, Particles& particles);

  /// As `Solver::prepare`.
  Size prepare(const Physics& physics, float seconds);
  void begin_step(const SolverStep& step, Particles& particles);

  /// Updates the target and the population for the `seconds` that end when so much of the step has `elapsed`.
  void update(const SolverStep& step, float elapsed, float seconds, Particles& particles);

  /// Finds the drive, which is the wind and the push back into the shape, as `update` left things.
  const VectorField& solve_wind(const DriveRule& rule);

  [[nodiscard]] glm::vec2 box() const { return box_; }
  [[nodiscard]] const Physics& physics() const { return physics_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const Grid& density() const { return density_.grid(); }
  [[nodiscard]] const VectorField& drive() const { return drive_; }
  [[nodiscard]] bool tools_active() const { return tools_.active(); }

  /// Of the population and the wind, since `prepare`.
  [[nodiscard]] const StageTimes& times() const { return times_; }

  Trails& trails() { return trails_; }
  [[nodiscard]] const Trails& trails() const { return trails_; }
  [[nodiscard]] const Population& population() const { return population_; }

  /// While sand is poured, or any that was is still in sight.
  [[nodiscard]] const std::optional<Pour>& pour() const { return pour_; }

  [[nodiscard]] const Sizing& sizing() const { return sizing_; }

 private:
  void act(const ToolActions& actions, Particles& particles);

  glm::vec2 box_;
  Physics asked_;
  Physics physics_;  ///< Of the particles that draw the picture.
  Sizing sizing_;

  Population population_;
  Density density_;
  Balancer balancer_;
  std::optional<Pour> pour_;
  Trails trails_;
  Tools tools_;
  std::optional<Marks> marks_;
  float update_seconds_ = 0;
  StageTimes times_;
  std::optional<Wind> wind_;
  Target target_;
  VectorField drive_;
};

}  // namespace sandreel
