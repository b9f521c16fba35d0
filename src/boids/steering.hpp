#pragma once

#include <glm/vec2.hpp>

#include "particles/neighbours.hpp"
#include "particles/particles.hpp"
#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/flock.glsl"

/// The cosine and the sine of the most that a boid can turn in a step.
glm::vec2 tightest_turn(const FlockRules& rules, float dt);

/// Steers and moves the boids of one patch, and writes their next positions and velocities to `next`.
/// `guide` is the velocity that the field asks of each.
void steer_patch(const Particles& boids, int patch, const NeighbourList& neighbours,
                 const PatchVectors& guide, const FlockRules& rules, float dt, Particles& next);

}  // namespace sandreel
