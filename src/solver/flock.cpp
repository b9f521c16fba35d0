#include "solver/flock.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

#include "boids/cell_guide.hpp"
#include "dem/stepping.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kReaction = 1.F / 60;  // seconds

// Seconds. Boids that steered by their instantaneous heading would all circle on the spot where the wind
// holds them in.
constexpr float kHeadingTime = 0.05F;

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

Overlay overlay_of(std::span<const Particle> boids, const Physics& physics, glm::vec2 box,
                   const Fields& fields) {
  const VectorField& wind = fields.drive;
  // In units of the cruising speed.
  const auto wind_at = [&](glm::vec2 at) {
    const glm::ivec2 cell(at / box * glm::vec2(wind.size().width, wind.size().height));
    return wind.at(cell.x, cell.y) / std::max(physics.cruise_speed, 0.05F);
  };
  CellGuide now;
  now.lay_out(box, physics.cell_size);
  for (const Particle& boid : boids) {
    if (boid.layer == Layer::kHeld) now.count(boid.position);
  }
  if (physics.guide == GuideKind::kCells) now.light(fields.target.cover, physics);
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
