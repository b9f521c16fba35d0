#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "media/beat_tracker.hpp"
#include "media/spectrum.hpp"
#include "source/sound.hpp"

namespace sandreel {

/// Turns sound, from a file or live, into SoundLevels. Each hop is judged by those around it and by nothing
/// else, so it makes no difference where the reading of a file began.
class SoundAnalyser {
 public:
  /// How many hops before and after it count. Live sound does without those after it.
  static constexpr int kPast = 8 * kHopsPerSecond;
  static constexpr int kAhead = 2 * kHopsPerSecond;

  /// A sound shows some hops after it begins. This is the first hop that shows what begins at `time`.
  static std::int64_t hop_showing(double time);
  static double time_shown_by(std::int64_t hop);

  /// The first hop that it is given will have this number.
  explicit SoundAnalyser(std::int64_t first) : first_(first) {}

  /// See Spectrum. Only the last several seconds are kept.
  void add_hop(std::span<const float> samples);

  /// The hops that are kept.
  [[nodiscard]] std::int64_t first() const { return first_; }
  [[nodiscard]] std::int64_t end() const { return first_ + std::ssize(onsets_); }

  /// The most that is heard in the hops from `from` up to `to`, which are kept. There is no beat in it.
  [[nodiscard]] SoundLevels levels(std::int64_t from, std::int64_t to) const;

  /// The strength of a beat in one hop. Hops are asked for in order.
  float beat(std::int64_t hop);

 private:
  /// The values of the kept hops among those from `from` up to `to`.
  [[nodiscard]] std::span<const float> part(const std::vector<float>& values, std::int64_t from,
                                            std::int64_t to) const;
  [[nodiscard]] float presence(std::int64_t from, std::int64_t to) const;

  Spectrum spectrum_;
  BeatTracker tracker_;
  std::int64_t first_;
  std::array<std::vector<float>, std::tuple_size_v<Amplitudes>> amplitudes_;
  std::vector<float> onsets_;
  std::vector<float> treble_onsets_;
};

}  // namespace sandreel
