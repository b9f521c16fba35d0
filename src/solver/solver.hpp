#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "dem/forces.hpp"
#include "field/demand.hpp"
#include "field/dye.hpp"
#include "field/target.hpp"
#include "params/params.hpp"
#include "params/tool_event.hpp"
#include "pour/sweep.hpp"
#include "snapshot/snapshot.hpp"
#include "snapshot/stage.hpp"
#include "solver/sizing.hpp"

namespace sandreel {

/// A step as a solver sees it, with its frames turned into targets.
struct SolverStep {
  const Target& from;
  const Target& to;
  float seconds;
  float blend_start = 0;  ///< How far the target has faded from `from` to `to` at the start, and at the end.
  float blend_end = 1;
  std::span<const ToolEvent> tool_events{};
  float beat = 0;    ///< The strength of a beat, from 0 to 1.
  float trail = 0;   ///< The seconds of each particle's path to keep.
  float effort = 1;  ///< The fraction of the substeps and wind updates to do.

  Stage stage{};
  std::span<const Demand> demands{};  ///< Of the coming frames, if sand is poured.

  /// Asked after each substep. If it says so, the rest of the step is left undone.
  Interrupted interrupted = [] { return false; };

  const Horizon* horizon = nullptr;  ///< If sand is dyed.
  const Sweep* sweep = nullptr;      ///< From a closing until the next opening.
};

/// What one solver hands to another. The springs of friction, trails and grooves start again.
struct SolverState {
  Sizing sizing;
  std::uint64_t next_id = 1;
  std::vector<Particle> particles;  ///< The held ones first, with the tones that they were born with.

  [[nodiscard]] std::span<const Particle> held() const {
    return {particles.begin(),
            std::ranges::find_if(particles, [](const Particle& each) { return each.layer != Layer::kHeld; })};
  }
  [[nodiscard]] std::span<const Particle> loose() const {
    return std::span(particles).subspan(held().size());
  }
};

/// The fields that the particles last felt.
struct Fields {
  Target target;      ///< With what the tools have done to it.
  VectorField drive;  ///< For sand an acceleration, and for boids a velocity.
};

/// Owns the particles, their population and the fields that move them. Only targets go in and statistics come
/// out, so all of that may live on another device. The `read` calls may be slow, and are made only for a
/// view.
class Solver {
 public:
  virtual ~Solver() = default;

  /// Removes every particle, and makes the box `aspect` wide and 1 high.
  void reset(float aspect) { restore({Sizing(aspect), 1, {}}); }

  /// In place of `reset`: carries on where another solver stopped. No id is ever used again.
  virtual void restore(const SolverState& state) = 0;
  [[nodiscard]] virtual SolverState read_state() const = 0;

  /// Comes before each step. Returns the grid that the step's targets must be on.
  virtual Size prepare(const Physics& physics, float seconds) = 0;
  virtual StepStats step(const SolverStep& step) = 0;

  /// The held particles first take the colours of the `picture`, unless it is null.
  [[nodiscard]] virtual std::shared_ptr<const ParticleHandle> particles(
      Colouring colouring, const ColourPicture* picture) const = 0;

  /// Whether the last step changed nothing that can be seen, and moved the particles by under so many `radii`
  /// on average.
  [[nodiscard]] virtual bool at_rest(float radii) const = 0;

  [[nodiscard]] virtual Fields read_fields() const = 0;
};

std::unique_ptr<Solver> make_cpu_solver(std::uint64_t seed);

}  // namespace sandreel
