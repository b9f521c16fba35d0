#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "libav/sound_reader.hpp"
#include "source/sound.hpp"

namespace sandreel {

/// Finds the beats of a file's sound, as sudden rises in its loudness, mostly that of the bass.
class BeatTrack {
 public:
  /// Without sound, there are no beats.
  explicit BeatTrack(std::optional<SoundSource> source) : source_(std::move(source)) {}

  /// Consecutive intervals are cheapest.
  SoundLevels levels(double from, double to);

 private:
  struct Envelope {
    float smooth = 0;  ///< Two low-pass stages.
    float bass = 0;
    float level = 0;    ///< Of the last 30 ms or so.
    float average = 0;  ///< Of the last quarter of a second.
    float peak = 0;     ///< Of the last few seconds.
    double last_beat = -1;
  };

  /// Takes the next 10 ms, and returns the strength of a beat in them.
  float analyse_hop(std::span<const float> levels);

  std::optional<SoundSource> source_;
  std::optional<SoundReader> reader_;
  std::int64_t position_ = 0;  ///< In samples.
  double time_ = 0;
  Envelope envelope_;
};

}  // namespace sandreel
