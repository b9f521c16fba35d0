#pragma once

#include <cstdint>

#include "sim/flock.hpp"
#include "sim/sand.hpp"
#include "sim/world.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// One set of particles, which moves as sand or as boids, and stays where it is when that changes.
class Simulation {
 public:
  Simulation(float aspect, std::uint64_t seed) : world_(aspect, seed) {}

  /// Takes up parameters for the next `seconds`, and returns the grid that the targets must be on.
  Size prepare(const Params& params, float seconds);

  void advance(const Passage& passage);

  /// Everything but the times, which are the caller's.
  [[nodiscard]] Snapshot snapshot(Colouring colouring = Colouring::kPalette) const;

  Meddling& meddling() { return world_.meddling(); }
  [[nodiscard]] const World& world() const { return world_; }

 private:
  [[nodiscard]] bool flocking() const { return world_.params().simulation == SimulationKind::kBoids; }

  World world_;
  Sand sand_;
  Flock flock_;
};

}  // namespace sandreel
