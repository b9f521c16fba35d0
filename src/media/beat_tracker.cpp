#include "media/beat_tracker.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

// In hops of 10 ms.
constexpr int kShortestPeriod = 32;  // 187 beats a minute
constexpr int kLongestPeriod = 86;   // 70
constexpr double kLikeliestPeriod = 48;
constexpr int kPeriodLasts = 25;
constexpr int kPeakWidth = 4;

constexpr int kStepsInHop = 4;  // of the periods that are tried
constexpr int kMultiples = 4;   // of a period, at which the onsets must repeat
constexpr float kWeightPerPeriod = 0.9F;
constexpr double kLeastGap = 0.6;  // periods between two beats

// What a beat must reach, as fractions.
constexpr float kOfBestSupport = 0.9F;
constexpr float kOfOwnSupport = 0.15F;
constexpr float kOfStrongestOnset = 0.05F;
constexpr float kOfMeanOnset = 1.2F;  // which the flutter of a steady sound does not

float mean_of(std::span<const float> values) {
  return std::reduce(values.begin(), values.end()) / to_float(values.size());
}

double period_of(std::span<const float> onsets) {
  std::vector<float> swings(onsets.size());
  std::ranges::transform(onsets, swings.begin(),
                         [mean = mean_of(onsets)](float onset) { return onset - mean; });
  std::vector<float> correlation(kMultiples * kLongestPeriod + 1);
  for (int lag = kShortestPeriod; lag < std::min(count_of(correlation), count_of(swings)); ++lag)
    correlation[lag] = std::transform_reduce(swings.begin() + lag, swings.end(), swings.begin(), 0.F);

  std::pair best{0.0, kLikeliestPeriod};
  for (int steps = kShortestPeriod * kStepsInHop; steps < kLongestPeriod * kStepsInHop; ++steps) {
    float sum = 0;
    for (int lag = steps; lag <= kMultiples * steps; lag += steps) {
      sum += mix(correlation[lag / kStepsInHop], correlation[lag / kStepsInHop + 1],
                 to_float(lag % kStepsInHop) / kStepsInHop);
    }
    const double period = static_cast<double>(steps) / kStepsInHop;
    const double octaves = std::log2(period / kLikeliestPeriod);
    if (const double score = sum * std::exp(-octaves * octaves / 2); score > best.first)
      best = {score, period};
  }
  return best.second;
}

/// The weighted mean of the onsets a whole number of periods from this hop, and of its own. Only those count
/// that are there for every hop up to `last`, so that the supports of those hops can be compared.
float support_of(const Onsets& onsets, double period, std::int64_t hop, std::int64_t last) {
  float sum = onsets.at(hop);
  float weights = 1;
  float weight = 1;
  for (int k = 1;; ++k) {
    const std::int64_t lag = std::llround(k * period);
    if (last - lag < onsets.first) return sum / weights;
    weight *= kWeightPerPeriod;
    const bool ahead = last + lag < onsets.end();
    sum += weight * (onsets.at(hop - lag) + (ahead ? onsets.at(hop + lag) : 0));
    weights += ahead ? 2 * weight : weight;
  }
}

float onset_near(const Onsets& onsets, std::int64_t hop) {
  return std::max({onsets.at(hop - 2), onsets.at(hop - 1), onsets.at(hop), onsets.at(hop + 1)});
}

}  // namespace

float BeatTracker::strength(const Onsets& onsets, std::int64_t hop) {
  assert(hop >= onsets.first && hop + 1 < onsets.end());
  if (std::exchange(period_found_at_, hop / kPeriodLasts) != hop / kPeriodLasts)
    period_ = period_of(onsets.values);
  if (last_beat_ && hop > *last_beat_ && static_cast<double>(hop - *last_beat_) < kLeastGap * period_)
    return 0;

  const std::int64_t last = std::min<std::int64_t>(hop + std::llround(period_ / 2), onsets.end() - 1);
  const auto support_at = [&](std::int64_t other) { return support_of(onsets, period_, other, last); };
  const float support = support_at(hop);
  const float own = onset_near(onsets, hop);
  if (support <= support_at(hop - 1) || support < support_at(hop + 1) || own <= kOfOwnSupport * support)
    return 0;
  const float strongest = std::ranges::max(onsets.values);
  if (own < kOfStrongestOnset * strongest || support < kOfMeanOnset * mean_of(onsets.values)) return 0;
  for (std::int64_t other = last - std::llround(period_) + kPeakWidth; other <= last; ++other) {
    const float rival = support_at(other);
    if (kOfBestSupport * rival > support && onset_near(onsets, other) > kOfOwnSupport * rival) return 0;
  }
  last_beat_ = hop;
  constexpr float kFullStrength = 0.7F;  // of the strongest
  return std::sqrt(std::min(own / (kFullStrength * strongest), 1.F));
}

}  // namespace sandreel
