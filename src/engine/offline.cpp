#include "engine/offline.hpp"

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace sandreel {
namespace {
constexpr int kFormingSteps = 10;
constexpr float kFormingResponses = 12;  // of a slow wind
constexpr int kMostFormingSteps = 45;
}  // namespace

OfflineRun::OfflineRun(const Video& video, const Params& params, std::uint64_t seed, double start)
    : reader_(video, analysis_size(video, analysis_rows(params, video.aspect)), start),
      engine_(params, video.aspect, seed),
      video_(video),
      start_(start),
      forming_steps_(
          std::clamp(round_to_int(kFormingResponses * std::max(params.wind_response, params.swell_time / 4) /
                                  kReferenceSeconds),
                     kFormingSteps, kMostFormingSteps)) {
  if (const std::optional<SoundSource> sound = video.sound()) engine_.listen_to(*sound);
  engine_.set_time(start);
  const auto [shown, next] = frames_at(start);
  if (frames_.empty()) throw file_error(video.bytes.name(), "is damaged: no picture in it can be read");
  const bool on_a_frame = shown && shown->time > start - kSameTime;
  if (!on_a_frame && next && next->time < start + video.rate.interval())
    engine_.set_time(start_ = next->time);
}

FramePair OfflineRun::frames_at(double time) {
  while (!read_all_ && (frames_.empty() || frames_.back().time <= time + kSameTime)) {
    std::optional<Frame> frame = reader_.next();
    if (!frame) reach_end();
    if (frame) frames_.push_back(std::move(*frame));
    while (frames_.size() > 1 && frames_[1].time <= engine_.time()) frames_.pop_front();
  }
  return pair_at(frames_, time + kSameTime);
}

void OfflineRun::reach_end() {
  read_all_ = true;
  cut_short_ = cut_short_warning(video_, reader_.end_time());
}

double OfflineRun::end_time() const {
  // The last picture is held for sound that outlasts it by more than an encoder's padding.
  const bool more_sound = video_.sound_stream >= 0 && video_.duration > reader_.end_time() + 0.1;
  return more_sound && !cut_short_ ? *video_.duration : reader_.end_time();
}

std::optional<Snapshot> OfflineRun::at(double time) {
  for (; forming_steps_ > 0; --forming_steps_) engine_.hold(frames_at(start_).shown.value_or(Frame{}));
  while (engine_.time() < time - kSameTime) {
    const std::optional<Frame> next = frames_at(engine_.time()).next;
    const FramePair aim = frames_at(engine_.time() + engine_.foresight());
    const Frame from = aim.shown.value_or(Frame{});
    engine_.step(from, aim.next.value_or(from), next && next->time < time - kSameTime ? next->time : time);
  }
  if (!frames_at(engine_.time()).next && !video_.still && time > end_time() - kSameTime) return std::nullopt;
  return engine_.snapshot();
}

}  // namespace sandreel
