#pragma once
// What follows from the parameters of a flock.

#include <span>

#include "boids/steering.hpp"
#include "field/stencils.hpp"
#include "params/params.hpp"
#include "snapshot/snapshot.hpp"
#include "solver/solver.hpp"

namespace sandreel {

/// For a flock whose boids stand `spacing` apart. `fullness` runs from 0 at its smallest to 1 at its largest.
FlockRules flock_rules(const Physics& physics, glm::vec2 box, float spacing, float fullness);
DriveRule flock_drive_rule(const Physics& physics, float dt);

Overlay overlay_of(std::span<const Particle> boids, const Physics& physics, glm::vec2 box,
                   const Fields& fields);

}  // namespace sandreel
