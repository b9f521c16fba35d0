#include "media/sound_analyser.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr double kDelay = 2;  // hops until an onset has peaked, and is seen to have
constexpr int kKept = SoundAnalyser::kPast + 2 * SoundAnalyser::kAhead;

// A sound is noise if it is both faint and steady. Amplitudes are of full scale.
constexpr float kSilence = 1e-4F;
constexpr float kFaint = 0.015F;
constexpr int kSteadyPast = 3 * kHopsPerSecond;
constexpr int kSteadyAhead = kHopsPerSecond / 2;
// The most that noise rises over its lower values: at its peaks, and in all but those. It flutters more in a
// band of fewer frequencies.
constexpr Amplitudes kPeakFlutter{5, 5.5F, 3.5F, 1.5F};
constexpr Amplitudes kFlutter{2.8F, 2.8F, 2.3F, 1.3F};
constexpr float kOnsetFlutter = 2;  // of the treble's onsets, which tell of a rhythm where held notes hide it

// A band that is weaker than this, beside the whole sound, does not get the whole range.
constexpr Amplitudes kLeastShare{1, 0.15F, 0.15F, 0.03F};
constexpr float kLeastOnset = 0.1F;  // of a beat, likewise

float quantile(std::span<const float> values, double fraction) {
  std::vector<float> sorted(values.begin(), values.end());
  const auto place = sorted.begin() + std::lround(fraction * (count_of(sorted) - 1));
  std::ranges::nth_element(sorted, place);
  return *place;
}

}  // namespace

std::int64_t SoundAnalyser::hop_showing(double time) {
  constexpr double kRounding = 1e-6;
  return time > 0 ? std::llround(std::ceil(time * kHopsPerSecond + kDelay - kRounding)) : 0;
}

double SoundAnalyser::time_shown_by(std::int64_t hop) {
  return std::max(static_cast<double>(hop) - kDelay, 0.0) / kHopsPerSecond;
}

void SoundAnalyser::add_hop(std::span<const float> samples) {
  if (count_of(onsets_) == 2 * kKept) {
    for (std::vector<float>& band : amplitudes_) band.erase(band.begin(), band.begin() + kKept);
    onsets_.erase(onsets_.begin(), onsets_.begin() + kKept);
    treble_onsets_.erase(treble_onsets_.begin(), treble_onsets_.begin() + kKept);
    first_ += kKept;
  }
  const Spectrum::Reading reading = spectrum_.add_hop(samples);
  for (std::size_t band = 0; band < amplitudes_.size(); ++band)
    amplitudes_[band].push_back(reading.amplitudes[band]);
  onsets_.push_back(reading.onset);
  treble_onsets_.push_back(reading.treble_onset);
}

std::span<const float> SoundAnalyser::part(const std::vector<float>& values, std::int64_t from,
                                           std::int64_t to) const {
  return {values.begin() + (std::max(from, first_) - first_),
          values.begin() + (std::min(to, end()) - first_)};
}

/// 0 for silence or noise, and 1 for anything else. A click counts only while it lasts.
float SoundAnalyser::presence(std::int64_t from, std::int64_t to) const {
  const auto nearby = [&](const std::vector<float>& values) {
    return part(values, to - kSteadyPast, to + kSteadyAhead);
  };
  const auto stands_out = [](float high, std::span<const float> around) {
    return glm::smoothstep(1.F, 1.3F, high / (quantile(around, 0.2) + kSilence));
  };
  const std::span<const float> onsets = nearby(treble_onsets_);
  // In a short stretch, the very start of a noise would count as an onset.
  float most = std::max(
      glm::smoothstep(kFaint, 1.5F * kFaint, quantile(nearby(amplitudes_[0]), 0.2)),
      count_of(onsets) > kSteadyPast / 2 ? stands_out(quantile(onsets, 0.96) / kOnsetFlutter, onsets) : 0);
  for (std::size_t band = 0; most < 1 && band < amplitudes_.size(); ++band) {
    const std::span<const float> around = nearby(amplitudes_[band]);
    const float now = std::ranges::max(part(amplitudes_[band], from, to));
    const float high = std::max(now / kPeakFlutter[band], quantile(around, 0.96) / kFlutter[band]);
    most = std::max(most, stands_out(high, around));
  }
  return most;
}

SoundLevels SoundAnalyser::levels(std::int64_t from, std::int64_t to) const {
  assert(first_ <= from && from < to && to <= end());
  const float heard = presence(from, to);
  Amplitudes shares{};
  float whole = kSilence;
  for (std::size_t band = 0; band < amplitudes_.size(); ++band) {
    const std::span<const float> around = part(amplitudes_[band], to - kPast, to + kAhead);
    const float high =
        std::max({quantile(around, 0.98), 0.7F * std::ranges::max(around), kLeastShare[band] * whole});
    const float low = std::min(quantile(around, 0.1), high / 2);
    const float now = std::ranges::max(part(amplitudes_[band], from, to));
    shares[band] = heard * std::clamp((now - low) / (high - low), 0.F, 1.F);
    if (band == 0) whole = high;
  }
  return {shares[0], shares[1], shares[2], shares[3]};
}

float SoundAnalyser::beat(std::int64_t hop) {
  assert(hop >= first_ && hop < end());
  if (hop == first_) return 0;
  const float strength =
      tracker_.strength({part(onsets_, hop - kPast, hop + kAhead), std::max(hop - kPast, first_)}, hop - 1);
  if (strength == 0) return 0;
  const float onset = std::ranges::max(part(onsets_, hop - 3, hop + 1));
  return onset > kLeastOnset * amplitudes_[0][hop - first_] ? strength * presence(hop - 1, hop + 1) : 0;
}

}  // namespace sandreel
