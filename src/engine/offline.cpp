#include "engine/offline.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace sandreel {

OfflineRun::OfflineRun(Source& source, std::unique_ptr<Solver> solver, const Params& params, double start,
                       FrameShape shape, std::function<bool()> interrupted)
    : scheduler_(params), engine_(std::move(solver), std::move(interrupted)), start_(start) {
  constexpr double kMaxSnap = 0.1;  // seconds
  scheduler_.set_source(source, Handover::kRestart);
  scheduler_.set_shape(shape);
  scheduler_.jump_to(start);
  const auto [shown, next] = scheduler_.frames();
  const bool on_a_frame = shown && shown->time > start - kSameTime;
  if (!on_a_frame && next && next->time < start + std::min(source.info().frame_interval, kMaxSnap))
    scheduler_.jump_to(start_ = next->time);
  forming_steps_ = scheduler_.forming_steps();
}

void OfflineRun::advance_to(double time) {
  assert(time > scheduler_.time() - kSameTime);
  for (; forming_steps_ > 0; --forming_steps_) engine_.step(scheduler_.paused_step().value());
  while (scheduler_.time() < time - kSameTime) engine_.step(scheduler_.next_step(1, time).value());
}

}  // namespace sandreel
