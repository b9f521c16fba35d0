#pragma once

#include <cmath>

namespace sandreel {

/// Media time that runs with the wall clock, and is steered gently by readings of the sound.
/// Every call takes the wall time, in seconds.
class MediaClock {
 public:
  [[nodiscard]] double time(double wall) const { return media_ + (wall - wall_) * rate_; }

  void set(double wall, double media) {
    wall_ = wall;
    media_ = media;
  }

  /// Media seconds for each wall second; 0 stops the clock.
  void set_rate(double wall, double rate) {
    set(wall, time(wall));
    rate_ = rate;
  }

  /// Takes a noisy reading: a small error is corrected over several readings, a large one at once.
  void steer(double wall, double reading) {
    constexpr double kLargeError = 0.08;
    constexpr double kGain = 0.15;
    const double error = reading - time(wall);
    set(wall, std::abs(error) > kLargeError ? reading : time(wall) + kGain * error);
  }

 private:
  double wall_ = 0;
  double media_ = 0;
  double rate_ = 0;
};

}  // namespace sandreel
