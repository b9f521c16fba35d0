#pragma once

#include "sim/boids.hpp"
#include "sim/cell_guide.hpp"
#include "sim/world.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// The particles as boids: the flocking solver, guided by the world's wind or by cells.
class Flock {
 public:
  Grains& edit() { return boids_.edit(); }
  [[nodiscard]] const Grains& grains() const { return boids_.grains(); }

  void advance(const Passage& passage, World& world);

  /// Adds how the last passage was stepped, and the overlay.
  void report(const World& world, Snapshot& snapshot) const;

 private:
  Boids::Guide guide_by_cells(const World& world);

  Boids boids_;
  CellGuide cells_;
  float steps_ = 0;
};

/// For a flock whose boids stand `spacing` apart, and whose number is `fullness` of the way from its least
/// to its greatest.
FlockRules flock_rules(const Params& params, glm::vec2 box, float spacing, float fullness);

}  // namespace sandreel
