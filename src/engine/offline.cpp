#include "engine/offline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace sandreel {
namespace {
constexpr int kFormingSteps = 10;
}

OfflineRun::OfflineRun(const Video& video, const Params& params, std::uint64_t seed, double start)
    : reader_(video, analysis_size(video, analysis_rows(params, video.aspect)), start),
      engine_(params, video.aspect, seed),
      video_(video),
      start_(start),
      next_(reader_.next()) {
  if (!next_) throw Error(fmt::format("{}: is damaged: no picture in it can be read", video.bytes.name()));
  read_up_to(start);
  const bool on_a_frame = shown_.picture && shown_.time > start - kSameTime;
  if (!on_a_frame && next_ && next_->time < start + video.rate.interval()) read_up_to(start_ = next_->time);
  engine_.set_time(start_);
}

void OfflineRun::read_up_to(double time) {
  while (next_ && next_->time <= time + kSameTime) shown_ = *std::exchange(next_, reader_.next());
}

bool OfflineRun::cut_short() const {
  return !next_ && video_.picture_duration && reader_.end_time() < *video_.picture_duration - 0.5;
}

double OfflineRun::end_time() const {
  // The last picture is held for sound that outlasts it by more than an encoder's padding.
  const bool more_sound = video_.sound_stream >= 0 && video_.duration > reader_.end_time() + 0.1;
  return more_sound && !cut_short() ? *video_.duration : reader_.end_time();
}

std::optional<Snapshot> OfflineRun::at(double time) {
  if (!std::exchange(formed_, true)) {
    for (int step = 0; step < kFormingSteps; ++step) engine_.hold(shown_);
  }
  while (engine_.time() < time - kSameTime) {
    const bool frame_first = next_ && next_->time < time - kSameTime;
    engine_.step(shown_, next_.value_or(shown_), frame_first ? next_->time : time);
    read_up_to(engine_.time());
  }
  if (!next_ && !video_.still && time > end_time() - kSameTime) return std::nullopt;
  return engine_.snapshot();
}

}  // namespace sandreel
