#include "media/decoded_source.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "libav/feed.hpp"

namespace sandreel {
namespace {
// Seconds.
constexpr double kNearTheEnd = 0.1;
constexpr double kDecodingLag = 0.1;
}  // namespace

DecodedSource::DecodedSource(const Video& video, Size size, double start)
    : video_(video),
      info_(describe(video, std::numeric_limits<double>::infinity())),
      reader_(video, size, start),
      listener_(video.sound()),
      released_(start) {
  info_.seekable = false;  // it reads on from `start`
  frames_at(0, start);
}

FramePair DecodedSource::frames_at([[maybe_unused]] std::uint32_t epoch, double time) {
  assert(epoch == 0 && time >= released_);
  while (!read_all_ && (frames_.empty() || frames_.back().time <= time)) {
    if (std::optional<Frame> frame = reader_.next()) {
      frames_.push_back(std::move(*frame));
    } else {
      read_all_ = true;
      warning_ = cut_short_warning(video_, reader_.end_time());
      cut_short_ = warning_.has_value();
    }
    while (frames_.size() > 1 && frames_[1].time <= released_) frames_.pop_front();
  }
  return pair_at(frames_, time);
}

void DecodedSource::release_before(double time) {
  released_ = time;
  // Never past what has been decoded, or the feed would skip to a key frame.
  if (video_.file.feed) video_.file.feed->release(std::min(time, frames_.back().time) - kDecodingLag);
}

std::optional<std::string> DecodedSource::take_warning() {
  // Frames are read ahead, so the end may be known to a render that stops short of it.
  if (warning_ && frames_.back().time < released_ + kNearTheEnd) return std::exchange(warning_, std::nullopt);
  return take_damage_warning(video_, released_);
}

bool DecodedSource::ended_by(double time) {
  if (video_.still) return video_.duration && time > *video_.duration - kSameTime;
  if (frames_at(0, time + kSameTime).next) return false;
  // The last picture is held for sound that outlasts it by more than an encoder's padding.
  const double end = video_.file.feed ? video_.file.feed->progress().newest : video_.duration.value_or(0);
  const bool more_sound = video_.sound_stream >= 0 && !video_.dubbed && end > reader_.end_time() + 0.1;
  return time > (more_sound && !cut_short_ ? end : reader_.end_time()) - kSameTime;
}

}  // namespace sandreel
