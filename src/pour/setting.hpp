#pragma once
// What follows from the parameters and the frame alone, wherever the grains are.

#include <span>

#include "dem/forces.hpp"
#include "field/demand.hpp"
#include "population/population.hpp"
#include "snapshot/stage.hpp"

namespace sandreel {

/// The physics of the sand that is held. Its friction is left to the heap.
Physics held_physics(Physics physics);

/// How loose sand moves during a step. Any change wakes the heap.
struct PourSetting {
  Physics physics;  ///< With the stiffness that the held grains can have.
  Stage stage;
  float seen_height = 1;  ///< Of the picture, which may be cropped.
  float mean_radius = 0;
  float largest_radius = 0;

  /// If the physics no longer pour, the floor opens, and the loose sand falls out.
  void update(const Physics& asked, const GrainScale& scale, const Stage& frame, glm::vec2 box, float effort);

  /// The part of its sand that the picture holds.
  [[nodiscard]] float share() const;

  /// The height of dunes above the frame's bottom, under a picture that is so `white`.
  [[nodiscard]] float dune_limit(float white, std::span<const Demand> demands) const;

  /// Below these, grains that the picture may yet catch are gone, and the others are.
  [[nodiscard]] glm::vec2 bottoms() const { return {std::min(stage.min.y, 0.F), stage.min.y}; }

  bool operator==(const PourSetting&) const = default;
};

/// The floor, and the kind of grains that lie on it.
struct HeapBed {
  struct Change {
    bool any = false;
    bool spills = false;  ///< It has no place for the grains that lay on it.
  };

  /// How an update is divided.
  struct Steps {
    int count;
    float dt;
    ContactLaw law;
    float drag;
    float free_coupling;  ///< The panes rub on packed sand, and not on grains that bounce above it.
  };

  PourSetting setting;
  float mean_radius = 0;
  float largest_radius = 0;
  float stiffness = 0;
  glm::vec2 origin{};  ///< The left end of the floor.
  float width = 0;

  Change update(const PourSetting& next, bool empty, float seconds);

  [[nodiscard]] Steps steps_for(float seconds) const;
  [[nodiscard]] float depth() const;  ///< Of the floor, below the frame.
  [[nodiscard]] float ceiling() const;
  [[nodiscard]] float cell() const;  ///< No grain is wider.

  /// A faster landing would drive these grains through each other.
  [[nodiscard]] float hardest_landing() const;
};

}  // namespace sandreel
