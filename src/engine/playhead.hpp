#pragma once

#include <deque>
#include <vector>

#include "engine/worker.hpp"

namespace sandreel {

/// A state, and how far through its step the particles are drawn.
struct Moment {
  State state;
  float progress = 1;

  [[nodiscard]] double time() const {
    return state.snapshot->time - (1 - progress) * (state.snapshot->time - state.snapshot->start_time);
  }
  [[nodiscard]] Signals signals() const {
    return state.snapshot ? state.snapshot->signals.at(progress) : Signals{};
  }
  [[nodiscard]] bool same_as(const Moment& other) const {
    return state.snapshot == other.state.snapshot && progress == other.progress;
  }
};

/// When a picture that is drawn now will be on the screen, and how often pictures can be drawn.
struct DisplayTiming {
  double wall;              ///< Now.
  double delay;             ///< Wall seconds until it is on the screen.
  double picture_interval;  ///< Wall seconds.
  bool aligned;             ///< Whether pictures are timed by the steps, and not by the display.
};

/// Picks what to show from the worker's states, so that the picture follows the sound.
class Playhead {
 public:
  void add(std::vector<State> states);

  /// Drops the states that are waiting. The moment stays until there are new ones.
  void clear() { states_.clear(); }

  /// The moment's snapshot is null until there has been a state.
  const Moment& advance(const Transport& transport, const DisplayTiming& timing);

 private:
  void show_paused(const DisplayTiming& timing);
  void show_running(const Transport& transport, const DisplayTiming& timing);

  std::deque<State> states_;
  Moment moment_;
};

}  // namespace sandreel
