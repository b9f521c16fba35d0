#include "sim/flock.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/field_sampling.hpp"
#include "sim/stability.hpp"
#include "sim/stepping.hpp"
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
  const Params& params = world.params();
  // A boid overshoots a wind that aims to deliver within its own reaction. That is no fault of the user's,
  // whose value may be meant for sand.
  const float response = std::max(params.wind_response, kLeastResponse * std::max(dt, kReaction));
  const VectorField& wind =
      world.blow({1 / response, params.wind_speed, 1, params.homing, params.boundary_reach});
  return [&wind, box = world.box()](const Grains& boids, int patch, PatchVectors& velocities) {
    add_field(wind, box, boids, patch, velocities);
  };
}

/// A boid that has been knocked loose asks only to coast on, or it would steer out of its kick at once.
Boids::Guide letting_loose(Boids::Guide guide, const Population& population, float dt) {
  if (!population.ever_knocked()) return guide;
  return [guide = std::move(guide), &population, kept = std::exp(-kCoastingDrag * dt)](
             const Grains& boids, int patch, PatchVectors& velocities) {
    guide(boids, patch, velocities);
    const int first = patch * kPatchGrains;
    for (int k = 0; k < std::min(kPatchGrains, boids.size() - first); ++k) {
      if (!population.loose(first + k, boids)) continue;
      velocities.x[k] = kept * boids.vx[first + k];
      velocities.y[k] = kept * boids.vy[first + k];
    }
  };
}

/// In units of the cruising speed.
glm::vec2 wind_at(const World& world, glm::vec2 at) {
  const VectorField& wind = world.drive();
  const glm::ivec2 cell(at / world.box() * glm::vec2(wind.size().width, wind.size().height));
  return wind.at(cell.x, cell.y) / std::max(world.params().cruise_speed, 0.05F);
}

}  // namespace

FlockRules flock_rules(const Params& params, glm::vec2 box, float spacing, float fullness) {
  return {.box = box,
          .perception = spacing * params.perception * mix(params.sparse_perception, 1, fullness),
          .personal_space = spacing * params.personal_space * mix(params.sparse_space, 1, fullness),
          .separation = params.separation,
          .alignment = params.alignment,
          .cohesion = params.flock_cohesion,
          .cruise_speed = std::min(params.cruise_speed, params.top_speed),
          .top_speed = params.top_speed,
          .turn_rate = params.turn_rate,
          .steering = params.steering,
          .reaction = kReaction,
          .resolve = kResolve};
}

void Flock::advance(const Passage& passage, World& world) {
  const Params& params = world.params();
  const int steps = count_for(to_float(params.flock_steps) * passage.effort.share, passage.seconds);
  const float dt = passage.seconds / to_float(steps);
  steps_ = to_float(kReferenceSeconds / dt);
  for (int step = 1; step <= steps; ++step) {
    world.update(passage, dt * to_float(step), dt, boids_.edit());
    const bool follows = params.population == PopulationRule::kFollow;
    const bool hashed = params.spatial_hash || grains().size() > kMostForAllPairs;
    Boids::Guide guide = params.guide == GuideKind::kWind ? guide_by_wind(world, dt) : guide_by_cells(world);
    boids_.step(flock_rules(params, world.box(), world.spacing(), follows ? world.aim().white_share : 1),
                letting_loose(std::move(guide), world.population(), dt), dt,
                hashed ? Boids::Search::kSpatialHash : Boids::Search::kAllPairs);
    world.population().drag_trails(dt, params.trail, grains());
    if (passage.effort.gives_up()) return;
  }
}

Boids::Guide Flock::guide_by_cells(const World& world) {
  const Params& params = world.params();
  cells_.count(world.box(), params.cell_size, grains().x.all(), grains().y.all());
  cells_.light(world.aim().cover, params);
  return [this, speed = std::min(params.top_speed, kMostCellsPerSecond * params.cell_size)](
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

void Flock::report(const World& world, Snapshot& snapshot) const {
  const Params& params = world.params();
  snapshot.boids = true;
  snapshot.substeps = steps_;
  if (!params.overlay) return;

  CellGuide now;
  now.count(world.box(), params.cell_size, grains().x.all(), grains().y.all());
  if (params.guide == GuideKind::kCells) now.light(world.aim().cover, params);
  snapshot.overlay.size = now.size();
  for (int y = 0; y < now.size().height; ++y) {
    for (int x = 0; x < now.size().width; ++x) {
      const glm::vec2 centre = now.centre({x, y});
      const glm::vec2 way =
          params.guide == GuideKind::kCells ? now.direction(centre) : wind_at(world, centre);
      snapshot.overlay.cells.push_back({centre, way / std::max(glm::length(way), 1.F), now.boids_in({x, y})});
    }
  }
}

}  // namespace sandreel
