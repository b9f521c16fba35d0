#pragma once

#include <cstdint>
#include <optional>

#include "engine/count_finder.hpp"
#include "engine/playhead.hpp"
#include "engine/worker.hpp"
#include "viewer/input.hpp"

namespace sandreel {

/// The window's simulation, and the input that it follows for now. It holds each input's first frame until
/// the particles have formed it on the screen.
class Playback {
 public:
  Playback(std::unique_ptr<Solver> solver, const Params& params);

  /// Replaces the input. The particles flow into it, unless it is to have an opening. Nothing else may be
  /// called before there is one.
  void open(Input input, const Params& params);

  /// Reads the input again with finer frames, if these physics need them. The particles carry on.
  void refine(const Physics& physics);

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] LiveSource& source() const { return *input_.source; }

  /// The wait for the first picture does not count as a pause.
  [[nodiscard]] Transport transport() const;
  void control(const ControlEdit& edit);
  void pause();
  [[nodiscard]] bool starting() const { return starting_; }

  /// Both do nothing to a source that cannot seek. Stepping pauses.
  void seek(double time) const;
  void step_frame(bool forwards);

  /// Freezing pauses too, and playing unfreezes.
  void freeze(bool on);
  [[nodiscard]] bool frozen() const { return settings_.frozen; }
  void single_step() { worker_.single_step(); }

  void configure(const Params& params, const Views& views, FrameShape shape, bool hidden);
  void use_tool(const ToolEvent& event) { worker_.use_tool(event); }

  /// What is to be drawn now. Rethrows a failure of the simulation. The window's context must be current.
  const Moment& advance(const DisplayTiming& timing);

  /// The same on any thread. The state may be one that a GPU is still making, so reading it may wait.
  const Moment& advance_unseen(const DisplayTiming& timing);

  /// Of the steps in play that the last `advance` took in.
  [[nodiscard]] const std::vector<StepCost>& new_costs() const { return new_costs_; }

  /// A picture of that has reached the screen, or none is needed.
  void shown(double wall);

 private:
  void send(const WorkerSettings& settings);
  const Moment& advance(const DisplayTiming& timing, bool (*is_unwritten)(const State&));

  Input input_;
  WorkerSettings settings_;
  Worker worker_;
  std::vector<State>
      unwritten_;  ///< States that a GPU is still making. To draw one would hold up the window.
  Playhead playhead_;
  std::vector<StepCost> new_costs_;
  bool has_states_ = false;  ///< Of this input. Until it has, the last picture of the previous one stays.
  std::optional<double> first_shown_;
  bool starting_ = true;
  bool loops_ = false;  ///< In a list, it is not the source that loops.
};

}  // namespace sandreel
