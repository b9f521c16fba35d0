#pragma once

#include <functional>
#include <vector>

#include "boids/steering.hpp"
#include "particles/cell_sort.hpp"

namespace sandreel {

/// The flocking kernel's driver. A boid knows only its near neighbours, and the guide's velocity at its
/// position.
class Boids {
 public:
  /// Sets the velocity that the guide wants for each boid of one patch. The velocities start as 0.
  using Guide = std::function<void(const Particles& boids, int patch, PatchVectors& velocities)>;

  enum class Search { kSpatialHash, kAllPairs };

  /// Their centres must lie in the box.
  void step(Particles& boids, const FlockRules& rules, const Guide& guide, float dt,
            Search search = Search::kSpatialHash);

 private:
  Particles spare_;
  CellSort cells_;
};

}  // namespace sandreel
