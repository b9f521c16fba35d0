#include "engine/playhead.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace sandreel {
namespace {

/// How many evenly spaced pictures show a step of this length, the last one being the state itself.
double pictures_for(double wall_length, const DisplayTiming& timing) {
  constexpr double kContinuous = 256;
  return timing.aligned ? std::max(1.0, std::floor(wall_length / timing.picture_interval + 0.05))
                        : kContinuous;
}

}  // namespace

void Playhead::add(std::vector<State> states) {
  for (State& state : states) {
    assert(state.snapshot != nullptr);
    assert(states_.empty() || states_.back().generation <= state.generation);
    if (!states_.empty() && (state.paused || states_.back().generation != state.generation)) states_.clear();
    states_.push_back(std::move(state));
  }
}

const Moment& Playhead::advance(const Transport& transport, const DisplayTiming& timing) {
  if (states_.empty()) return moment_;
  if (states_.front().paused) {
    show_paused(timing);
  } else if (transport.running && states_.front().epoch == transport.epoch) {
    show_running(transport, timing);
  }
  return moment_;
}

void Playhead::show_paused(const DisplayTiming& timing) {
  const State& state = states_.front();
  const double pictures = pictures_for(kReferenceSeconds, timing);
  const double progress =
      (std::floor((timing.wall - state.made_at) / kReferenceSeconds * pictures) + 1) / pictures;
  // The first step of a pause starts from a state that was never shown, so it is not interpolated.
  const bool first = moment_.state.generation != state.generation ||
                     (moment_.state.snapshot == state.snapshot && moment_.progress == 1);
  moment_ = {state, first || state.frozen ? 1 : static_cast<float>(std::clamp(progress, 0.0, 1.0))};
}

void Playhead::show_running(const Transport& transport, const DisplayTiming& timing) {
  const double speed = transport.controls.speed;
  const double time = transport.time + timing.delay * speed;
  // Each picture is on the screen for as long before its time as after it.
  const auto progress_of = [&](const State& state) {
    const double length = state.snapshot->time - state.snapshot->start_time;
    assert(length > 0);
    const double pictures = pictures_for(length / speed, timing);
    return std::round((time - state.snapshot->start_time) / length * pictures) / pictures;
  };
  while (states_.size() > 1 && progress_of(states_[1]) > 0) states_.pop_front();
  const double progress = progress_of(states_.front());
  if (progress <= 0) return;
  const Moment next{states_.front(), static_cast<float>(std::min(progress, 1.0))};
  // The clock may be corrected backwards a little. The picture then waits for it.
  if (next.state.snapshot != moment_.state.snapshot || next.progress > moment_.progress) moment_ = next;
}

}  // namespace sandreel
