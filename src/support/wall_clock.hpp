#pragma once

#include <chrono>

namespace sandreel {

/// Seconds on a clock that never jumps.
inline double wall_time() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Adds its lifetime in seconds to a total.
class Stopwatch {
 public:
  explicit Stopwatch(float& total) : total_(total) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { total_ += static_cast<float>(wall_time() - began_); }

 private:
  float& total_;
  double began_ = wall_time();
};

}  // namespace sandreel
