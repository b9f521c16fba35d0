#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "engine/engine.hpp"
#include "engine/governor.hpp"
#include "support/channel.hpp"

namespace sandreel {

/// A snapshot on its way to the screen.
struct State {
  std::shared_ptr<const Snapshot> snapshot{};

  /// States of one generation follow each other in time. A pause, a seek or a new source starts a new
  /// generation, and states of earlier ones that have not been shown never are.
  std::uint64_t generation = 0;
  std::uint32_t source = 0;  ///< Counts the sources that the worker has had.
  std::uint32_t epoch = 0;   ///< That source's.
  bool paused = false;       ///< Media time stood still, so it is due as soon as it is made.
  bool frozen = false;       ///< It is shown as its step ended, with no motion.
  double made_at = 0;        ///< Wall time.
  float effort = 1;          ///< Below 1 if work was shed.
  double full_cost = 0;      ///< The wall seconds that a step in play takes at full effort.
  bool skipped = false;      ///< Frames were left out before it, to catch up.
};

struct WorkerSettings {
  Params params;
  Views views{};
  bool frozen = false;  ///< The particles stand still, except for single steps.
  bool hidden = false;  ///< The window cannot be seen, so no steps are needed.
  FrameShape shape{};

  bool operator==(const WorkerSettings&) const = default;
};

/// Steps the engine a little ahead of a live source's clock. The sound never waits for it.
class Worker {
 public:
  /// Gives wall time, in seconds.
  using Clock = std::function<double()>;

  Worker(std::unique_ptr<Solver> solver, const Params& params, Clock clock);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { requests_.close(); }

  /// Calls `work` on a thread of its own from now on.
  void start();

  /// Takes in the requests, and does at most one step. Returns the wall seconds to wait before the next call,
  /// unless a request comes sooner.
  double work();

  // Requests, all from one thread. They take effect in order, from the next step.
  void set_source(std::shared_ptr<LiveSource> source, Handover handover);
  void set_settings(const WorkerSettings& settings) { requests_.push(settings); }
  /// Its time is set to that of the next step.
  void use_tool(const ToolEvent& event) { requests_.push(event); }
  void single_step() { requests_.push(SingleStep{}); }

  /// For the same thread: the latest source's states since the last call, oldest first. Rethrows a failure of
  /// the worker's thread.
  std::vector<State> take_states();

 private:
  struct NewSource {
    std::shared_ptr<LiveSource> source;
    Handover handover;
  };
  struct SingleStep {};

  void apply(const NewSource& request);
  void apply(const WorkerSettings& settings);
  void apply(ToolEvent event);
  void apply(SingleStep request);

  // Each returns what `work` does.
  double work_playing(const Transport& transport);
  double work_paused();
  double work_frozen();

  void step(const StepInput& input);
  [[nodiscard]] bool interrupted();
  void publish(State state);

  Clock clock_;
  Channel<std::variant<NewSource, WorkerSettings, ToolEvent, SingleStep>> requests_;
  Channel<State> states_;
  std::uint32_t sources_sent_ = 0;  ///< The requesting thread's own. All below are the worker's.

  std::shared_ptr<LiveSource> source_;
  std::uint32_t sources_received_ = 0;
  WorkerSettings settings_;
  Scheduler scheduler_;
  Engine engine_;
  Governor governor_;
  State current_;            ///< What the states of the current generation have in common.
  bool new_source_ = false;  ///< It has had no step yet.
  bool dirty_ = false;       ///< The last snapshot was made with other settings.
  int single_steps_ = 0;     ///< Still to be taken.
  double step_began_ = 0;
  double last_cost_ = 0;
  double next_paused_step_ = 0;
  /// The picture under which the particles have come to rest, if they have.
  std::optional<std::shared_ptr<const GreyPicture>> resting_on_;

  std::future<void> thread_;  ///< Last, since destroying it waits for the thread.
};

}  // namespace sandreel
