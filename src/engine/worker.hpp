#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "engine/engine.hpp"
#include "engine/governor.hpp"
#include "media/player.hpp"

namespace sandreel {

/// A snapshot on its way to the screen.
struct State {
  std::shared_ptr<const Snapshot> snapshot;

  /// States of one course follow each other in time. A pause or a seek starts a new course, and the
  /// states of earlier ones that were never shown are void.
  std::uint64_t course = 0;
  std::uint32_t epoch = 0;  ///< The player's.
  bool held = false;        ///< Media time stood still: it is due as soon as it is made.
  bool frozen = false;      ///< It is shown as its step ended, with no motion.
  double made_at = 0;       ///< Wall time.
  float effort = 1;         ///< Below 1 if work was shed.
  bool skipped = false;     ///< Frames were left out before it, to catch up.
};

/// What the user asks of the worker.
struct Directions {
  Params params;
  Views views{};
  Hand hand{};
  bool frozen = false;   ///< The particles stand still, but for single steps.
  int single_steps = 0;  ///< A running count.
  bool unseen = false;   ///< Nobody is looking, so nothing need be done.

  bool operator==(const Directions&) const = default;
};

/// The thread that steps the engine a little ahead of the player's clock. The sound never waits for it.
class Worker {
 public:
  Worker(const Player& player, const Video& video, const Directions& directions, std::uint64_t seed);

  /// Takes effect from the next step.
  void direct(const Directions& directions);

  /// The states made since the last call, oldest first. Rethrows a failure of the thread.
  std::vector<State> take_states();

 private:
  void run(const std::stop_token& stop);

  // Each does at most one step, and returns the wall seconds to wait before the next call.
  double work();
  double play(const Transport& transport);
  double hold(const Transport& transport);
  double stand_still(const Transport& transport);

  void take_up(const Directions& directions);
  Effort effort();
  std::shared_ptr<const Snapshot> publish(State state);

  const Player& player_;
  Directions directions_;
  int single_steps_ = 0;  ///< Of those that were asked for.
  bool redress_ = false;  ///< Whether the last snapshot no longer shows what is asked.
  Engine engine_;
  Governor governor_;
  State course_;  ///< What the states of the present course have in common.
  std::stop_token stop_;
  double last_cost_ = 0;
  double next_hold_ = 0;
  /// The picture under which the sand has come to rest, if it has.
  std::optional<std::shared_ptr<const GreyPicture>> resting_on_;

  std::mutex lock_;
  std::condition_variable_any changed_;
  std::optional<Directions> new_directions_;
  std::deque<State> states_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace sandreel
