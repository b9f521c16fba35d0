#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace sandreel {

/// The onsets around one hop of sound: for each hop, how suddenly the sound has grown.
struct Onsets {
  std::span<const float> values;
  std::int64_t first;  ///< The number of the first one's hop.

  [[nodiscard]] std::int64_t end() const { return first + std::ssize(values); }
  [[nodiscard]] float at(std::int64_t hop) const {
    return hop >= first && hop < end() ? values[hop - first] : 0;
  }
};

/// Picks the onsets that keep time. It finds the period by autocorrelation, and takes an onset if the onsets
/// a whole number of periods from it add up to about the most of any within a period. So a bass note between
/// two kicks is no beat, and neither is a moment at which nothing is heard.
class BeatTracker {
 public:
  /// From 0, for no beat, to 1. The onsets must reach one hop further at least.
  float strength(const Onsets& onsets, std::int64_t hop);

 private:
  double period_ = 0;  ///< In hops.
  std::optional<std::int64_t> period_found_at_;
  std::optional<std::int64_t> last_beat_;
};

}  // namespace sandreel
