#include "engine/engine.hpp"

#include <algorithm>
#include <cmath>

#include "support/numeric.hpp"

namespace sandreel {
namespace {
constexpr double kLongestStep = 1.0 / 23;  // so that a film of 24 frames a second takes one step for each
constexpr double kLongestFade = 0.1;       // a picture that is shown for longer is held, and then fades
}  // namespace

Engine::CachedTarget Engine::target_for(const Frame& frame, Size grid) const {
  const Binarising rule{params_.threshold, params_.invert};
  for (const CachedTarget* known : {&to_, &from_}) {
    const bool same = known->target && known->picture == frame.picture && known->rule == rule;
    if (same && known->target->cover.size() == grid) return *known;
  }
  Target target = frame.picture ? make_target(*frame.picture, rule, grid) : empty_target(grid);
  return {frame.picture, rule, std::make_shared<const Target>(std::move(target))};
}

void Engine::advance(const Frame& shown, const Frame& next, float seconds, float share_before,
                     float share_after, const Effort& effort) {
  const Size grid = simulation_.prepare(params_, seconds);
  from_ = target_for(shown, grid);
  to_ = target_for(next, grid);
  simulation_.advance({*from_.target, *to_.target, seconds, share_before, share_after, effort});
}

void Engine::step(const Frame& shown, const Frame& next, double limit, const Effort& effort) {
  const double steps = std::ceil((limit - time_) / kLongestStep);
  earlier_time_ = time_;
  time_ = steps > 1 ? time_ + (limit - time_) / steps : limit;

  const double fade = std::clamp(next.time - shown.time, kSameTime, kLongestFade);
  const auto share = [&](double time) {
    return to_float(std::clamp(1 - (next.time - foresight() - time) / fade, 0.0, 1.0));
  };
  const float seconds = to_float(std::max(time_ - earlier_time_, kSameTime));
  advance(shown, share(time_) > 0 ? next : shown, seconds, share(earlier_time_), share(time_), effort);
}

void Engine::hold(const Frame& shown, const Effort& effort) {
  earlier_time_ = time_;
  advance(shown, shown, to_float(kReferenceSeconds), 1, 1, effort);
}

Snapshot Engine::snapshot() const {
  Snapshot snapshot = simulation_.snapshot();
  snapshot.earlier_time = earlier_time_;
  snapshot.time = time_;
  return snapshot;
}

int analysis_rows(const Params& params, float aspect) {
  return 2 * force_grid(to_float(params.particles), aspect).height;
}

}  // namespace sandreel
