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

  /// If the physics no longer pour, the floor opens, and the loose sand falls out.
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
  Physics physics_;
  Stage stage_;
  float seen_height_ = 1;  ///< Of the picture, which may be cropped.
  double clock_ = 0;
  float emptiness_ = 1;  ///< 1 if the picture holds no sand, now or soon, and 0 if it holds much.
  std::uint64_t kicks_ = 0;
  PourCounts counts_;

  Wall wall_;
  Spouts spouts_;
  Air air_;
  Heap heap_;
};

/// The physics of the sand that is held. Its friction is left to the heap.
Physics held_physics(Physics physics);

}  // namespace sandreel
