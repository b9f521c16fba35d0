#include "media/stream_sound.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sandreel {
namespace {

// Seconds.
constexpr double kQueuedSound = 0.06;
constexpr double kSoundTolerance = 0.04;
constexpr double kLiveLag = 0.08;  // about what a frame takes to reach the screen
constexpr double kMostLag = 0.5;
constexpr double kLongestCatchUp = 2;

std::size_t samples_in(double seconds) { return std::lround(std::max(seconds, 0.0) * kSampleRate); }

}  // namespace

std::size_t StreamSound::decode(std::size_t count) {
  while (samples_.size() < count && reader_ && reader_->read(samples_)) continue;
  return std::min(count, samples_.size());
}

void StreamSound::consume(std::size_t count) {
  samples_.erase(samples_.begin(), samples_.begin() + static_cast<std::ptrdiff_t>(count));
  time_ += static_cast<double>(count) / kSampleRate;
}

void StreamSound::follow(const Transport& transport) {
  if (!has_device() || !transport.running) return;
  const double queued = speaker_.queued();
  const double due = transport.time - transport.controls.sound_delay + queued + Speaker::kDelay;
  lag_ = transport.live ? std::max(lag_, kLiveLag) : 0;
  if (!reader_ || std::abs(std::max(due - lag_, 0.0) - time_) > kLongestCatchUp) {
    time_ = std::max(due - lag_ - Speaker::kDelay, 0.0);
    reader_.emplace(source_, time_);
    samples_.clear();
  }
  if (decode(1) == 0) {
    ran_dry_ = ran_dry_ || queued == 0;
    return;
  }
  // A longer gap is a stall, and not the way that this stream is.
  if (std::exchange(ran_dry_, false) && transport.live && due - time_ < kMostLag)
    lag_ = std::max(lag_, due - time_);
  const double late = due - lag_ - time_;
  if (late < (queued > 0 ? -kSoundTolerance : 0)) return;
  if (late > kSoundTolerance) consume(decode(samples_in(late)));
  const std::size_t count = decode(samples_in(kQueuedSound - queued));
  std::vector<float> levels;
  const float gain = transport.controls.gain();
  for (const Sample& sample : std::span(samples_).first(count))
    levels.insert(levels.end(), {gain * sample.left, gain * sample.right});
  speaker_.play(levels);
  consume(count);
}

}  // namespace sandreel
