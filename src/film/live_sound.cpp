#include "film/live_sound.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/error.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

// Readings jitter by part of a frame, so a small error is corrected only if it lasts. All in seconds.
constexpr double kSmallError = 0.022;
constexpr double kLargeError = 0.07;
constexpr int kLastingReadings = 3;
// The reading that starts the sound may leave a smaller error that lasts, so the next few correct it, once.
constexpr int kTrimReadings = 9;
constexpr double kMinTrim = 0.005;

constexpr int kNearSamples = kSampleRate / 2;    // a jump this far ahead needs no new reader
constexpr int kFadeSamples = kSampleRate / 250;  // so that no change clicks

}  // namespace

void LiveSound::write_until(double seconds) {
  constexpr double kStreamLag = 0.6;  // live sound comes after its picture
  if (reading_ && (reading_->microphone || (reading_->source && reading_->source->file.feed)))
    lag_ = kStreamLag;
  stretches_.push_back({std::exchange(reading_, std::nullopt), seconds});
  write_stretches(seconds - lag_);
}

void LiveSound::finish() {
  if (!stretches_.empty()) write_stretches(stretches_.back().until);
  encoder_.finish();
}

void LiveSound::write_stretches(double until) {
  for (; !stretches_.empty() && stretches_.front().until <= until; stretches_.pop_front()) {
    const Stretch& stretch = stretches_.front();
    if (stretch.reading) apply(*stretch.reading);
    write(stretch.until);
  }
}

void LiveSound::apply(const SoundPosition& reading) {
  const std::int64_t wanted = std::llround((reading.time - reader_start_) / reading.speed * kSampleRate);
  const double error = std::abs(static_cast<double>(wanted - position_)) / kSampleRate;
  drifting_count_ = error > kSmallError ? drifting_count_ + 1 : 0;
  const bool same_sound = reading.source == followed_.source && reading.microphone == followed_.microphone &&
                          reading.speed == followed_.speed;
  const bool audible = reading.source || reading.microphone;
  const bool moves = audible && (error > kLargeError || drifting_count_ >= kLastingReadings);
  if (same_sound && !moves && audible) trim(wanted - position_);
  if (same_sound && !moves && reading.gain == followed_.gain) return;

  fading_ = peek(kFadeSamples);
  if (!same_sound || (moves && (wanted < earliest() || wanted > position_ + kNearSamples))) {
    restart(reading);
  } else if (moves) {
    position_ = wanted;
  }
  if (!same_sound || moves) first_errors_.clear();
  followed_ = reading;
  drifting_count_ = 0;
}

void LiveSound::trim(std::int64_t error) {
  if (count_of(first_errors_) == kTrimReadings) return;
  first_errors_.push_back(error);
  if (count_of(first_errors_) < kTrimReadings) return;
  std::ranges::sort(first_errors_);
  const std::int64_t median = first_errors_[kTrimReadings / 2];
  if (std::abs(median) < std::llround(kMinTrim * kSampleRate)) return;
  fading_ = peek(kFadeSamples);
  position_ = std::max(position_ + median, earliest());
}

void LiveSound::restart(const SoundPosition& reading) {
  reader_.reset();
  position_ = 0;
  reader_start_ = reading.time;
  try {
    if (reading.source) reader_.emplace(*reading.source, reading.time, reading.speed);
  } catch (const Error&) {
    return;  // the player says why it cannot be read, and the recording goes on in silence
  }
}

std::vector<float> LiveSound::peek(std::int64_t count) {
  if (followed_.microphone)
    return followed_.microphone->read(std::llround(reader_start_ * kSampleRate) + position_, count);
  std::vector<float> levels(2 * count);
  try {
    if (reader_)
      std::ranges::transform(reader_->read(position_, count), levels.begin(),
                             [this](float level) { return followed_.gain * level; });
  } catch (const Error&) {
    reader_.reset();
  }
  return levels;
}

void LiveSound::write(double until) {
  const std::int64_t count = std::llround(until * kSampleRate) - encoder_.position();
  if (count <= 0) return;
  std::vector<float> levels = peek(count);
  for (std::size_t k = 0; k < std::min(fading_.size(), levels.size()); ++k)
    levels[k] = mix(fading_[k], levels[k], to_float(k / 2) / kFadeSamples);
  fading_.clear();
  encoder_.write(levels);
  position_ += count;
}

}  // namespace sandreel
