#pragma once

#include <optional>

#include "params/limits.hpp"

namespace sandreel {

/// What the panel and the timeline show.
struct Status {
  double time = 0;
  std::optional<double> duration;
  double speed = 1;
  bool paused = false;
  bool loop = false;
  bool muted = false;
  bool frames_late = false;
  bool no_sound_device = false;

  int particles = 0;
  double states_per_second = 0;
  float substeps = 0;
  Limits limits;
  bool shedding = false;
  bool skipping = false;
};

}  // namespace sandreel
