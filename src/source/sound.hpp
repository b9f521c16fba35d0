#pragma once

#include <vector>

namespace sandreel {

/// What is heard in an interval, each from 0 to 1. Quiet and loud music both use the whole range, and silence
/// or the steady noise of a room gives 0.
struct SoundLevels {
  float level = 0;
  float bass = 0;
  float middle = 0;
  float treble = 0;
  float beat = 0;  ///< The strength of a beat that falls in the interval. It is 0 between beats.

  bool operator==(const SoundLevels&) const = default;
};

/// The whole of a file's sound, to draw and to cut to.
struct Waveform {
  static constexpr double kInterval = 0.01;  ///< Seconds for each peak.

  std::vector<float> peaks;   ///< From time 0 on. The highest is 1, unless all is silent.
  std::vector<double> beats;  ///< Their times, in order.
};

}  // namespace sandreel
