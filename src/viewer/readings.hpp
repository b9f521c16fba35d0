#pragma once

#include <deque>

#include "engine/playhead.hpp"
#include "ui/status.hpp"

namespace sandreel {

/// Gathers the points of the plots.
class Readings {
 public:
  /// Call on every turn of the main loop.
  void tick(double wall, const Transport& transport, const Moment& on_screen);

  [[nodiscard]] const std::deque<Reading>& all() const { return readings_; }

  /// Seconds by which the picture has lately trailed the sound.
  [[nodiscard]] float lateness() const { return lateness_; }

 private:
  std::deque<Reading> readings_;
  double read_at_ = 0;
  double ticked_at_ = 0;
  double made_at_ = 0;  ///< Of the state that was read last.
  float lateness_ = 0;
};

}  // namespace sandreel
