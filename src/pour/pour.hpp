#pragma once

#include <span>

#include "pour/heap.hpp"
#include "pour/spouts.hpp"
#include "pour/wall.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// Sand that comes from above the frame and leaves below it: the spouts, the air, the heap, and their trade
/// with the sand that is held. docs/physics.md gives the rules.
class Pour {
 public:
  /// It takes over the `held` grains that are there already.
  Pour(glm::vec2 box, int held) : box_(box), wall_(box), spouts_(box.x) { counts_.came_in = held; }

  /// Takes over the loose grains of another solver.
  void restore(std::span<const Particle> particles, const Population& population);

  void begin_step(const Physics& physics, const GrainScale& scale, const Stage& stage, float effort,
                  float seconds);

  /// Pours, and trades grains with the held sand, for the `seconds` from when so much of the step has
  /// `elapsed`. A white picture holds `grains`.
  void exchange(float grains, std::span<const Demand> demands, float elapsed, float seconds,
                const HeldSand& held);

  /// Moves the air and the heap.
  void advance(float seconds, const std::function<bool()>& interrupted);

  void kick_heap(const KickRule& kick_at) { heap_.kick(kick_at, ++kicks_); }
  const Grid& cover_for_wind(const Target& target, const Density& density) {
    return wall_.cover_for_wind(target, density);
  }

  /// Copies the grains that are not held.
  void read(Colouring colouring, std::span<Particle> particles) const;
  [[nodiscard]] PourCounts counts() const;
  [[nodiscard]] bool at_rest() const;

 private:
  glm::vec2 box_;
  PourSetting setting_;
  double clock_ = 0;
  float dune_limit_ = 0;
  std::uint64_t kicks_ = 0;
  PourCounts counts_;

  Wall wall_;
  Spouts spouts_;
  Air air_;
  Air to_heap_;  ///< From another solver.
  Heap heap_;
};

}  // namespace sandreel
