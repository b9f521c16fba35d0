#pragma once

#include "boids/boids.hpp"
#include "boids/cell_guide.hpp"
#include "snapshot/snapshot.hpp"
#include "solver/world.hpp"

namespace sandreel {

/// The particles as boids: turns the parameters into steps of Boids, guided by the wind or by cells.
class Flock {
 public:
  Particles& edit() { return boids_.edit(); }
  [[nodiscard]] const Particles& particles() const { return boids_.particles(); }

  /// Fills in only the substeps.
  StepStats step(const SolverStep& step, World& world);

 private:
  Boids::Guide guide_by_cells(const World& world);

  Boids boids_;
  CellGuide cells_;
};

/// For a flock whose boids stand `spacing` apart. `fullness` runs from 0 at its smallest to 1 at its largest.
FlockRules flock_rules(const Physics& physics, glm::vec2 box, float spacing, float fullness);
DriveRule flock_drive_rule(const Physics& physics, float dt);

/// Only the guide by cells needs the `cover`, and only the other the `wind`.
Overlay overlay_of(const Particles& boids, const Physics& physics, glm::vec2 box, const Grid& cover,
                   const VectorField& wind);

}  // namespace sandreel
