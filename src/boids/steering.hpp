#pragma once

#include <glm/vec2.hpp>

#include "particles/neighbours.hpp"
#include "particles/particles.hpp"
#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/boids.glsl"

/// How boids fly, in any consistent units. docs/boids.md gives the equations.
struct FlockRules {
  glm::vec2 box{1, 1};
  float perception = 0;      ///< How far a boid sees the others.
  float personal_space = 0;  ///< How near it lets them, or a wall, come.

  /// The most speed that each of the three rules adds to the velocity that a boid wants.
  float separation = 0;
  float alignment = 0;
  float cohesion = 0;

  float cruise_speed = 0;  ///< The minimum speed.
  float top_speed = 1e9F;
  float turn_rate = 1e9F;  ///< Radians in a unit of time.
  float steering = 1e9F;   ///< The greatest acceleration.
  float reaction = 0;      ///< The time that it takes to reach the velocity that it wants.
  float heading_time = 0;  ///< The time over which its heading is averaged.
};

/// Steers and moves the boids of one patch, and writes their next positions and velocities to `next`.
/// `guide` is the velocity that the field asks of each.
void steer_patch(const Particles& boids, int patch, const NeighbourList& neighbours,
                 const PatchVectors& guide, const FlockRules& rules, float dt, Particles& next);

}  // namespace sandreel
