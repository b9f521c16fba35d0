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

// Seconds. Boids that steered by their heading of the moment would circle on the spot, all together,
// where the wind holds them in.
constexpr float kResolve = 0.05F;

// Faster boids would overshoot the target of a cell within their reaction.
constexpr float kMostCellsPerSecond = 20;

constexpr float kCoastingDrag = 8;  // 1/s
constexpr int kMostForAllPairs = 10000;

Boids::Guide guide_by_wind(World& world, float dt) {
  const Physics& physics = world.physics();
  // A boid overshoots a wind that aims to deliver within its own reaction. That is no fault of the user's,
  // whose value may be meant for sand.
  const float response = std::max(physics.wind_response, kLeastResponse * std::max(dt, kReaction));
  const VectorField& wind =
      world.solve_wind({1 / response, physics.wind_speed, 1, physics.homing, physics.boundary_reach});
  return [&wind, box = world.box()](const Grains& boids, int patch, PatchVectors& velocities) {
    add_field(wind, box, boids, patch, velocities);
  };
}

/// A boid that has been knocked loose asks only to coast on, or it would steer out of its kick at once.
Boids::Guide letting_loose(Boids::Guide guide, const Population& population, float dt) {
  if (!population.ever_kicked()) return guide;
  return [guide = std::move(guide), &population, kept = std::exp(-kCoastingDrag * dt)](
             const Grains& boids, int patch, PatchVectors& velocities) {
    guide(boids, patch, velocities);
    const int first = patch * kPatchGrains;
    for (int k = 0; k < std::min(kPatchGrains, boids.size() - first); ++k) {
      if (population.lives()[boids.tag[first + k]].loose == 0) continue;
      velocities.x[k] = kept * boids.vx[first + k];
      velocities.y[k] = kept * boids.vy[first + k];
    }
  };
}

/// In units of the cruising speed.
glm::vec2 wind_at(const World& world, glm::vec2 at) {
  const VectorField& wind = world.drive();
  const glm::ivec2 cell(at / world.box() * glm::vec2(wind.size().width, wind.size().height));
  return wind.at(cell.x, cell.y) / std::max(world.physics().cruise_speed, 0.05F);
}

}  // namespace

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
          .resolve = kResolve};
}

StepStats Flock::step(const SolverStep& step, World& world) {
  const Physics& physics = world.physics();
  const int steps = count_for(to_float(physics.flock_steps) * step.effort, step.seconds);
  const float dt = step.seconds / to_float(steps);

  for (int substep = 1; substep <= steps; ++substep) {
    world.update(step, dt * to_float(substep), dt, boids_.edit());
    const bool follows = physics.population == PopulationRule::kFollow;
    const bool hashed = physics.spatial_hash || grains().size() > kMostForAllPairs;
    Boids::Guide guide = physics.guide == GuideKind::kWind ? guide_by_wind(world, dt) : guide_by_cells(world);
    boids_.step(flock_rules(physics, world.box(), world.spacing(), follows ? world.target().white_share : 1),
                letting_loose(std::move(guide), world.population(), dt), dt,
                hashed ? Boids::Search::kSpatialHash : Boids::Search::kAllPairs);
    world.trails().follow(dt, step.trail, grains());
    if (step.interrupted()) break;
  }
  return {.substeps = to_float(kReferenceSeconds / dt)};
}

Boids::Guide Flock::guide_by_cells(const World& world) {
  const Physics& physics = world.physics();
  cells_.count(world.box(), physics.cell_size, grains().x.all(), grains().y.all());
  cells_.light(world.target().cover, physics);
  return [this, speed = std::min(physics.top_speed, kMostCellsPerSecond * physics.cell_size)](
             const Grains& boids, int patch, PatchVectors& velocities) {
    const int first = patch * kPatchGrains;
    for (int k = 0; k < std::min(kPatchGrains, boids.size() - first); ++k) {
      if (boids.grip[first + k] != 1) continue;  // one that has been let go is led nowhere, as in the wind
      const glm::vec2 velocity = speed * cells_.direction(boids.position(first + k));
      velocities.x[k] = velocity.x;
      velocities.y[k] = velocity.y;
    }
  };
}

Overlay Flock::overlay(const World& world) const {
  const Physics& physics = world.physics();

  CellGuide now;
  now.count(world.box(), physics.cell_size, grains().x.all(), grains().y.all());
  if (physics.guide == GuideKind::kCells) now.light(world.target().cover, physics);
  Overlay overlay{now.size(), {}};
  for (int y = 0; y < now.size().height; ++y) {
    for (int x = 0; x < now.size().width; ++x) {
      const glm::vec2 centre = now.centre({x, y});
      const glm::vec2 way =
          physics.guide == GuideKind::kCells ? now.direction(centre) : wind_at(world, centre);
      overlay.cells.push_back({centre, way / std::max(glm::length(way), 1.F), now.boids_in({x, y})});
    }
  }
  return overlay;
}

}  // namespace sandreel
