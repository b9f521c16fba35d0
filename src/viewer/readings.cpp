#include "viewer/readings.hpp"

#include <algorithm>
#include <utility>

namespace sandreel {
namespace {
constexpr double kSmoothingSeconds = 0.3;  // each picture is first early and then late
}

void Readings::tick(double wall, const Transport& transport, const Moment& on_screen) {
  const double passed = wall - std::exchange(ticked_at_, wall);
  const State& state = on_screen.state;
  if (!state.snapshot) return;
  const bool following = transport.running && !state.held && state.epoch == transport.epoch;
  const double lateness = following ? (transport.time - on_screen.time()) / transport.controls.speed : 0;
  lateness_ = mix(lateness_, to_float(lateness), to_float(std::min(passed / kSmoothingSeconds, 1.0)));

  if (!state.snapshot->vitals.measured) return readings_.clear();
  if (wall < read_at_ + kReadingInterval || std::exchange(made_at_, state.made_at) == state.made_at) return;
  read_at_ = std::max(read_at_ + kReadingInterval, wall - kReadingInterval);
  if (count_of(readings_) == kMostReadings) readings_.pop_front();
  readings_.push_back({state.snapshot->vitals, to_float(state.snapshot->particles.size()),
                       state.snapshot->substeps, lateness_});
}

}  // namespace sandreel
