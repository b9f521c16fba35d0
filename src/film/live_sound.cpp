#include "film/live_sound.hpp"

#include <algorithm>
#include <cmath>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

// Cues jitter by part of a frame, so a small error is put right only if it lasts. All in seconds.
constexpr double kSmallError = 0.022;
constexpr double kLargeError = 0.07;
constexpr int kLastingCues = 3;
// The cue that starts the sound may be off by less than that for good, so the next few trim it, once.
constexpr int kTrimmingCues = 9;
constexpr double kLeastTrim = 0.005;

constexpr int kKeptSamples = kSampleRate / 2;    // behind the position; as far ahead, it reads on
constexpr int kFadeSamples = kSampleRate / 250;  // so that no change clicks

}  // namespace

void LiveSound::follow(const Cue& cue) {
  const std::int64_t wanted = std::llround((cue.time - reader_start_) / cue.speed * kSampleRate);
  const double error = std::abs(static_cast<double>(wanted - position_)) / kSampleRate;
  cues_adrift_ = error > kSmallError ? cues_adrift_ + 1 : 0;
  const bool same_sound = cue.source == cue_.source && cue.speed == cue_.speed;
  const bool moves = cue.source && (error > kLargeError || cues_adrift_ >= kLastingCues);
  if (same_sound && !moves && cue.source) trim(wanted - position_);
  if (same_sound && !moves && cue.gain == cue_.gain) return;

  fading_ = peek(kFadeSamples);
  if (!same_sound || (moves && (wanted < first_ || wanted > position_ + kKeptSamples))) {
    start_over(cue);
  } else if (moves) {
    position_ = wanted;
  }
  if (!same_sound || moves) first_errors_.clear();
  cue_ = cue;
  cues_adrift_ = 0;
}

void LiveSound::trim(std::int64_t error) {
  if (count_of(first_errors_) == kTrimmingCues) return;
  first_errors_.push_back(error);
  if (count_of(first_errors_) < kTrimmingCues) return;
  std::ranges::sort(first_errors_);
  const std::int64_t median = first_errors_[kTrimmingCues / 2];
  if (std::abs(median) < std::llround(kLeastTrim * kSampleRate)) return;
  fading_ = peek(kFadeSamples);
  position_ = std::max(position_ + median, first_);
}

void LiveSound::start_over(const Cue& cue) {
  reader_.reset();
  samples_.clear();
  first_ = position_ = 0;
  reader_start_ = cue.time;
  if (cue.source) reader_.emplace(*cue.source, cue.time, cue.speed);
}

std::vector<Sample> LiveSound::peek(std::int64_t count) {
  const std::int64_t offset = position_ - first_;
  while (reader_ && std::ssize(samples_) < offset + count && reader_->read(samples_)) continue;
  std::vector<Sample> heard(count);
  for (std::int64_t k = 0; k < std::min(count, std::ssize(samples_) - offset); ++k) {
    heard[k] = {cue_.gain * samples_[offset + k].left, cue_.gain * samples_[offset + k].right};
  }
  return heard;
}

void LiveSound::write_until(double seconds) {
  const std::int64_t count = std::llround(seconds * kSampleRate) - encoder_.position();
  if (count <= 0) return;
  std::vector<Sample> heard = peek(count);
  for (std::size_t k = 0; k < std::min(fading_.size(), heard.size()); ++k) {
    const float share = to_float(k) / kFadeSamples;
    heard[k] = {mix(fading_[k].left, heard[k].left, share), mix(fading_[k].right, heard[k].right, share)};
  }
  fading_.clear();
  encoder_.write(heard);

  position_ += count;
  const std::int64_t old = std::min(position_ - first_ - kKeptSamples, std::ssize(samples_));
  if (old < kKeptSamples) return;
  samples_.erase(samples_.begin(), samples_.begin() + old);
  first_ += old;
}

}  // namespace sandreel
