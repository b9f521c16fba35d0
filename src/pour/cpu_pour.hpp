#pragma once

#include <span>
#include <vector>

#include "population/density.hpp"
#include "pour/cpu_dye.hpp"
#include "pour/heap.hpp"
#include "pour/pour.hpp"
#include "pour/spouts.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// The sand that draws the picture.
struct HeldSand {
  const Target& target;
  Density& density;
  Population& population;
  Dem& dem;
};

/// A pour's loops on the CPU. It keeps the air, and trades with the held sand.
class CpuPour final : public PourBackend {
 public:
  /// It takes over the grains that are held already, and the `loose` ones that another solver left.
  CpuPour(const HeldSand& held, std::span<const Particle> loose);

  [[nodiscard]] bool heap_empty() const override { return heap_.size() == 0; }
  void begin_step(const Pouring& pour, HeapChange change) override;
  [[nodiscard]] bool emptied() const override { return air_.empty(); }
  void set_rules(const Pouring& pour) override { pour_ = pour; }
  void shed() override;
  float measure_shortage() override;
  void release_surplus() override;
  void catch_falling() override;
  void pour(std::span<const float> ordered_ahead) override;
  void fly() override;
  void settle_heap() override { heap_.settle(air_); }
  void move_heap(const HeapSteps& steps, const Interrupted& interrupted) override {
    heap_.move(steps, interrupted);
  }
  void land() override { heap_.land(low_, air_); }
  void dye(const Dyeing& dyeing, const Horizon& horizon, std::span<const Stamp> stamps) override;

  /// Before it is read or counted.
  void end_step();

  void kick_heap(const Blow& blow) { heap_.kick(blow); }

  /// The cover for the wind to aim at. A large shortfall is left out of it, as holes for the pour to fill.
  const Grid& cover_for_wind();

  /// Copies the grains that are not held.
  void read(Colouring colouring, std::span<Particle> particles) const;
  [[nodiscard]] PourCounts counts() const {
    return {came_in_, gone_, count_of(air_), heap_.size(), heap_.awake()};
  }

 private:
  [[nodiscard]] float cover_at(vec2 at) const { return held_.target.cover.sample(at, pour_.box); }
  [[nodiscard]] float distance_at(vec2 at) const { return held_.target.distance.sample(at, pour_.box); }
  [[nodiscard]] float shortage_at(vec2 at) const { return held_.density.shortage().sample(at, pour_.box); }
#include "shaders/rules/trade.glsl"

  /// A held grain that goes into the air, and what `let_go` needs of it.
  struct Parting {
    int index;
    int state;
    float together = 1;
  };

  void move_to_air(std::span<const Parting> parting);
  void let_go_due(std::span<const int> due);

  HeldSand held_;
  Pouring pour_{};
  float wanted_ = 0;  ///< Grains that the picture is to hold.
  std::int64_t came_in_;
  std::int64_t gone_ = 0;
  Air air_;
  std::vector<int> low_;  ///< Those of the air that may reach the heap in this update.
  Air to_heap_;           ///< From another solver.
  Spouts spouts_{pour_};
  Heap heap_{pour_};
  CpuDye dye_{pour_};
  std::vector<Candidate> candidates_;
  Grid holes_;
  Grid going_;  ///< The density of the dyed grains that are let go in this step.
};

}  // namespace sandreel
