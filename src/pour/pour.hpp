#pragma once

#include <span>

#include "dem/ball.hpp"
#include "dem/forces.hpp"
#include "field/demand.hpp"
#include "field/dye.hpp"
#include "params/params.hpp"
#include "population/population.hpp"
#include "population/tools.hpp"
#include "pour/rules.hpp"
#include "snapshot/stage.hpp"

namespace sandreel {

/// The physics of the sand that is held. Its friction is left to the heap.
Physics held_physics(Physics physics);

/// What a change of the parameters or the frame does to the heap.
enum class HeapChange { kNone, kWakes, kSpills };

/// How the heap moves during an update.
struct HeapSteps {
  Forces forces;  ///< Its box stands on the floor.
  int count;
  float dt;
  Ball* ball;  ///< It moves with the heap, and keeps it awake, unless it is null.
};

/// The loops over the sand of a pour, on the CPU or the GPU. Pour calls them in this order.
class PourBackend {
 public:
  virtual ~PourBackend() = default;

  [[nodiscard]] virtual bool heap_empty() const = 0;

  /// Removes the grains that have left the frame, and spills those that the heap no longer has a place for.
  virtual void begin_step(const Pouring& pour, HeapChange change) = 0;

  /// After the pouring has ended: true once no loose sand is left.
  [[nodiscard]] virtual bool emptied() const = 0;

  /// At the start of each update, and again once the picture is measured.
  virtual void set_rules(const Pouring& pour) = 0;

  /// Lets go of the held grains that were kicked, that the shape has left behind, or that crumble off it.
  virtual void shed() = 0;

  /// Compares the held sand with the target. Returns the target's white fraction.
  virtual float measure_shortage() = 0;
  virtual void release_surplus() = 0;
  virtual void catch_falling() = 0;

  /// Pours what each spout has been ordered for coming frames, and a refill for what is short now.
  virtual void pour(std::span<const float> ordered_ahead) = 0;
  virtual void fly() = 0;

  /// Finds the heap's surface, sinks the bed if that is too high, and freezes or thaws each grain.
  virtual void settle_heap() = 0;

  /// It sleeps when it has come to rest.
  virtual void move_heap(const HeapSteps& steps, const Interrupted& interrupted) = 0;

  /// Sand that does not land falls on behind the heap.
  virtual void land() = 0;

  /// After a step's last update: dyed sand lands, falls and is poured, as shaders/rules/dye.glsl says.
  virtual void dye(const Dyeing& dyeing, const Horizon& horizon, std::span<const Stamp> stamps) = 0;
};

/// Sand that comes from above the frame and leaves below it: the order of its work, and what follows from the
/// parameters and the frame alone. docs/physics.md describes the rules.
class Pour {
 public:
  Pour(PourBackend& backend, glm::vec2 box);

  /// If the physics no longer pour, the floor opens, and the loose sand falls out. Unless the picture is
  /// `still`, it sheds sand at any edge that is in sight. The `sweep` may be null.
  void begin_step(const Physics& asked, const GrainScale& scale, const Stage& frame, const Sweep* sweep,
                  bool still, float seconds);

  /// The heap thaws under a tool, in the next update.
  void thaw_under(const Blow& blow);

  /// A white picture holds `grains`.
  void begin_update(float grains, float seconds);

  /// Trades grains between the picture and the air, and pours. So much of the step has `elapsed` before.
  void exchange(std::span<const Demand> demands, float elapsed);

  /// Moves the air and the heap, with any `ball` that touches the heap.
  void advance(Ball* ball, const Interrupted& interrupted);

  /// The dunes sink while they reach above this height.
  [[nodiscard]] float dune_top() const {
    return pour_.stage_min.y + kHighestPeak * pour_.dune_gain * pour_.dune_height;
  }

  /// Ends a step of so many `seconds`, if sand is dyed. The `stamps` are the tools'.
  void dye(const Horizon& horizon, std::span<const Stamp> stamps, float seconds);

 private:
  /// Any change wakes the heap.
  struct Conditions {
    Physics physics;  ///< With the stiffness that the held grains can have.
    Stage frame;
    float mean_radius = 0;
    float largest_radius = 0;

    bool operator==(const Conditions&) const = default;
  };

  HeapChange fit_heap(const Conditions& next, float seconds);
  void thaw(float from, float to);
  [[nodiscard]] HeapSteps heap_steps(Ball* ball) const;
  [[nodiscard]] float share() const;
  [[nodiscard]] bool replenishes() const {
    return pour_.sweep.kind == kNoSweep || pour_.sweep.replenishes != 0;
  }
  void fit_dunes(float white, std::span<const Demand> demands);

  PourBackend& backend_;
  Conditions now_;
  Pouring pour_{};
  float heap_stiffness_ = 0;
  Physics asked_;
  bool thaw_due_ = false;     ///< Of all of the heap, once it is stiff enough to bear its weight.
  float thawed_seconds_ = 0;  ///< For which part of it may yet be thawed.
  float still_seconds_ = 0;
  bool foreseen_ = false;  ///< The grains' times and aims are those of the last horizon.
  double clock_ = 0;
};

}  // namespace sandreel
