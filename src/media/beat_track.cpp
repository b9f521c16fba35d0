#include "media/beat_track.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr int kHopSamples = kSampleRate / 100;
constexpr double kHop = 0.01;
constexpr double kWarmUp = 1;  // seconds that are analysed before the first interval
constexpr double kMinGap = 0.18;
constexpr float kLowPass = 0.02F;  // about 150 Hz
constexpr float kRise = 1.45F;
constexpr float kSilence = 0.004F;

}  // namespace

float BeatTrack::analyse_hop(std::span<const float> levels) {
  float energy = 0;
  for (std::size_t k = 0; k < levels.size(); k += 2) {
    const float level = (levels[k] + levels[k + 1]) / 2 + 1e-9F;  // never denormal
    envelope_.smooth = mix(envelope_.smooth, level, kLowPass);
    envelope_.bass = mix(envelope_.bass, envelope_.smooth, kLowPass);
    energy += envelope_.bass * envelope_.bass + 0.03F * level * level;
  }
  position_ += kHopSamples;
  time_ += kHop;

  const float now = std::sqrt(energy / kHopSamples);
  envelope_.level = mix(envelope_.level, now, 0.5F);
  envelope_.peak = std::max(envelope_.peak * 0.997F, envelope_.level);
  const bool beat =
      envelope_.level > kRise * envelope_.average + kSilence && time_ > envelope_.last_beat + kMinGap;
  envelope_.average = mix(envelope_.average, envelope_.level, 0.05F);
  if (!beat) return 0;
  envelope_.last_beat = time_;
  return std::min(now / envelope_.peak, 1.F);
}

SoundLevels BeatTrack::levels(double from, double to) {
  if (!source_) return {};
  try {
    if (!reader_ || from < time_ - 0.3 || from > time_ + kWarmUp) {
      time_ = std::max(from - kWarmUp, 0.0);
      reader_.emplace(*source_, time_);
      position_ = 0;
      envelope_ = {};
    }
    float strongest = 0;
    while (time_ < to - kHop / 2) {
      const std::span<const float> levels = reader_->read(position_, kHopSamples);
      if (count_of(levels) < 2 * kHopSamples && reader_->starved()) break;
      const bool warming_up = time_ < from - kHop / 2;
      if (const float beat = analyse_hop(levels); !warming_up) strongest = std::max(strongest, beat);
    }
    const float level = envelope_.level / std::max(envelope_.peak, kSilence);
    return {level, level, level, level, strongest};
  } catch (const Error&) {
    reader_.reset();
    return {};  // sound that cannot be decoded has no beat
  }
}

}  // namespace sandreel
