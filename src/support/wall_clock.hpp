#pragma once

#include <chrono>

namespace sandreel {

/// Seconds on a clock that never jumps.
inline double wall_time() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace sandreel
