#pragma once

#include <functional>
#include <vector>

#include "boids/steering.hpp"
#include "particles/cell_sort.hpp"

namespace sandreel {

/// The flocking solver. A boid knows only its near neighbours, and what a guide says where it is.
class Boids {
 public:
  /// Gives the boids of one patch the velocity that is asked of them. It starts as 0.
  using Guide = std::function<void(const Grains& boids, int patch, PatchVectors& velocities)>;

  enum class Search { kSpatialHash, kAllPairs };

  [[nodiscard]] const Grains& grains() const { return boids_; }

  /// Their centres must lie in the box.
  Grains& edit() { return boids_; }

  void step(const FlockRules& rules, const Guide& guide, float dt, Search search = Search::kSpatialHash);

 private:
  Grains boids_;
  Grains spare_;
  CellSort cells_;
};

}  // namespace sandreel
