#include "solver/flock.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "dem/stepping.hpp"
#include "particles/field_sampling.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kReaction = 1.F / 60;  // seconds

// Seconds. Boids that steered by their instantaneous heading would all circle on the spot where the wind
// holds them in.
constexpr float kHeadingTime = 0.05F;

// Faster boids would overshoot the target of a cell within their reaction time.
constexpr float kMaxCellsPerSecond = 20;

constexpr int kMaxForAllPairs = 10000;

Boids::Guide guide_by_wind(World& world, float dt) {
  const VectorField& wind = world.solve_wind(flock_drive_rule(world.physics(), dt));
  return [&wind, box = world.box()](const Particles& boids, int patch, PatchVectors& velocities) {
    add_field(wind, box, boids, patch, velocities);
  };
}

/// A boid that has been kicked loose coasts, or it would steer out of its kick at once.
Boids::Guide with_coasting(Boids::Guide guide, const Population& population, float dt) {
  if (!population.ever_kicked()) return guide;
  return [guide = std::move(guide), &population, kept = std::exp(-kCoastingDrag * dt)](
             const Particles& boids, int patch, PatchVectors& velocities) {
    guide(boids, patch, velocities);
    const int first = patch * kPatchSize;
    for (int k = 0; k < std::min(kPatchSize, boids.size() - first); ++k) {
      if (population.lives()[boids.tag[first + k]].loose == 0) continue;
      velocities.x[k] = kept * boids.vx[first + k];
      velocities.y[k] = kept * boids.vy[first + k];
    }
  };
}

}  // namespace

DriveRule flock_drive_rule(const Physics& physics, float dt) {
  // A boid overshoots a wind that responds faster than it reacts. This limit is not reported, since the
  // user's value may be meant for sand.
  const float response = std::max(physics.wind_response, kMinResponse * std::max(dt, kReaction));
  return {1 / response, physics.wind_speed, 1, physics.homing, physics.boundary_reach};
}

FlockRules flock_rules(const Physics& physics, glm::vec2 box, float spacing, float fullness) {
  return {.box = box,
          .perception = spacing * physics.perception * mix(physics.sparse_perception, 1, fullness),
          .personal_space = spacing * physics.personal_space * mix(physics.sparse_space, 1, fullness),
          .separation = physics.separation,
          .alignment = physics.alignment,
          .cohesion = physics.flock_cohesion,
          .cruise_speed = std::min(physics.cruise_speed, physics.top_speed),
          .top_speed = physics.top_speed,
          .turn_rate = physics.turn_rate,
          .steering = physics.steering,
          .reaction = kReaction,
          .heading_time = kHeadingTime};
}

StepStats Flock::step(const SolverStep& step, World& world) {
  const Physics& physics = world.physics();
  const int steps = count_for(to_float(physics.flock_steps) * step.effort, step.seconds);
  const float dt = step.seconds / to_float(steps);

  for (int substep = 1; substep <= steps; ++substep) {
    world.update(step, dt * to_float(substep), dt, boids_.edit());
    const bool follows = physics.population == PopulationRule::kFollow;
    const bool hashed = physics.spatial_hash || particles().size() > kMaxForAllPairs;
    Boids::Guide guide = physics.guide == GuideKind::kWind ? guide_by_wind(world, dt) : guide_by_cells(world);
    boids_.step(flock_rules(physics, world.box(), world.sizing().spacing(),
                            follows ? world.target().white_fraction : 1),
                with_coasting(std::move(guide), world.population(), dt), dt,
                hashed ? Boids::Search::kSpatialHash : Boids::Search::kAllPairs);
    world.trails().follow(dt, step.trail, particles());
    if (step.interrupted()) break;
  }
  return {.substeps = to_float(kReferenceSeconds / dt)};
}

Boids::Guide Flock::guide_by_cells(const World& world) {
  const Physics& physics = world.physics();
  cells_.count(world.box(), physics.cell_size, particles().x.values(), particles().y.values());
  cells_.light(world.target().cover, physics);
  return [this, speed = std::min(physics.top_speed, kMaxCellsPerSecond * physics.cell_size)](
             const Particles& boids, int patch, PatchVectors& velocities) {
    const int first = patch * kPatchSize;
    for (int k = 0; k < std::min(kPatchSize, boids.size() - first); ++k) {
      if (boids.coupling[first + k] != 1) continue;  // a released boid has no guide, as in the wind
      const glm::vec2 velocity = speed * cells_.direction(boids.position(first + k));
      velocities.x[k] = velocity.x;
      velocities.y[k] = velocity.y;
    }
  };
}

Overlay overlay_of(const Particles& boids, const Physics& physics, glm::vec2 box, const Grid& cover,
                   const VectorField& wind) {
  // In units of the cruising speed.
  const auto wind_at = [&](glm::vec2 at) {
    const glm::ivec2 cell(at / box * glm::vec2(wind.size().width, wind.size().height));
    return wind.at(cell.x, cell.y) / std::max(physics.cruise_speed, 0.05F);
  };
  CellGuide now;
  now.count(box, physics.cell_size, boids.x.values(), boids.y.values());
  if (physics.guide == GuideKind::kCells) now.light(cover, physics);
  Overlay overlay{now.size(), {}};
  for (int y = 0; y < now.size().height; ++y) {
    for (int x = 0; x < now.size().width; ++x) {
      const glm::vec2 centre = now.centre({x, y});
      const glm::vec2 direction =
          physics.guide == GuideKind::kCells ? now.direction(centre) : wind_at(centre);
      overlay.cells.push_back(
          {centre, direction / std::max(glm::length(direction), 1.F), now.boids_in({x, y})});
    }
  }
  return overlay;
}

}  // namespace sandreel
