#pragma once

#include <string>
#include <vector>

namespace sandreel::test {

/// A steady dance track: a kick on each beat, a bass line, hats, claps and a pad.
struct Dance {
  enum class Bass { kOffBeat, kRolling, kHeld };

  double tempo = 124;  ///< Beats a minute.
  Bass bass = Bass::kOffBeat;
  double seconds = 10;

  [[nodiscard]] std::vector<double> kicks() const;

  /// At kSampleRate, with left and right by turns.
  [[nodiscard]] std::vector<float> samples() const;

  /// In the format that the path names, which it returns.
  [[nodiscard]] std::string write(const std::string& path) const;
};

/// The fraction of the `wanted` times that have one of those `found` within 30 ms.
double fraction_found(const std::vector<double>& wanted, const std::vector<double>& found);

}  // namespace sandreel::test
