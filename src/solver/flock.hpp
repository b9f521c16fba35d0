#pragma once

#include "boids/boids.hpp"
#include "boids/cell_guide.hpp"
#include "snapshot/snapshot.hpp"
#include "solver/world.hpp"

namespace sandreel {

/// The particles as boids: the flocking solver, guided by the world's wind or by cells.
class Flock {
 public:
  Grains& edit() { return boids_.edit(); }
  [[nodiscard]] const Grains& grains() const { return boids_.grains(); }

  /// Returns the substeps and the limits, of the statistics.
  StepStats step(const SolverStep& step, World& world);

  [[nodiscard]] Overlay overlay(const World& world) const;

 private:
  Boids::Guide guide_by_cells(const World& world);

  Boids boids_;
  CellGuide cells_;
};

/// For a flock whose boids stand `spacing` apart, and whose number is `fullness` of the way from its least
/// to its greatest.
FlockRules flock_rules(const Physics& physics, glm::vec2 box, float spacing, float fullness);

}  // namespace sandreel
