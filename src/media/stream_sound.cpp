#include "media/stream_sound.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace sandreel {
namespace {

// Seconds.
constexpr double kQueuedSound = 0.06;
constexpr double kSoundTolerance = 0.04;
constexpr double kMostLag = 0.5;
constexpr double kLongestCatchUp = 2;

std::int64_t samples_in(double seconds) { return std::lround(std::max(seconds, 0.0) * kSampleRate); }

}  // namespace

void StreamSound::follow(const Transport& transport) {
  const auto [queued, delay] = speaker_.backlog();
  // The device's answer swings by the size of its blocks.
  device_delay_ =
      std::lerp(device_delay_, delay, std::abs(delay - device_delay_) > kSoundTolerance ? 0.5 : 0.05);
  const double due = transport.time - transport.controls.sound_delay + queued + device_delay_;
  const auto time = [this] { return start_ + static_cast<double>(position_) / kSampleRate; };
  if (!reader_ || std::abs(std::max(due - lag_, 0.0) - time()) > kLongestCatchUp) {
    start_ = std::max(due - lag_ - device_delay_, 0.0);
    position_ = 0;
    reader_.emplace(source_, start_);
  }
  if (reader_->read(position_, 1).empty()) {
    ran_dry_ = ran_dry_ || queued == 0;
    return;
  }
  // A longer gap is a stall, and not the way that this stream is.
  if (std::exchange(ran_dry_, false) && due - time() < kMostLag) lag_ = std::max(lag_, due - time());
  const double late = due - lag_ - time();
  if (late < (queued > 0 ? -kSoundTolerance : 0)) return;
  if (late > kSoundTolerance) position_ += std::ssize(reader_->read(position_, samples_in(late))) / 2;
  std::vector<float> levels;
  for (const float level : reader_->read(position_, samples_in(kQueuedSound - queued)))
    levels.push_back(transport.controls.gain() * level);
  speaker_.play(levels);
  position_ += std::ssize(levels) / 2;
}

}  // namespace sandreel
