#include "params/signals.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

// Time constants, in seconds.
constexpr double kQuickFall = 0.12;
constexpr double kSlowRise = 0.4;
constexpr double kSlowFall = 2;

/// It arrives in the end, so that silence gives exactly the start of a range.
float approach(float from, float to, double seconds, double time_constant) {
  constexpr float kNearEnough = 1e-3F;
  const float left = (from - to) * to_float(std::exp(-seconds / time_constant));
  return std::abs(left) < kNearEnough ? to : to + left;
}

}  // namespace

Signals Signals::after(const SignalValues& heard, double seconds) const {
  assert(seconds >= 0);
  Signals next;
  for (std::size_t k = 0; k < heard.size(); ++k) {
    assert(heard[k] >= 0 && heard[k] <= 1);
    next.quick[k] = std::max(heard[k], approach(quick[k], 0, seconds, kQuickFall));
    next.slow[k] = approach(slow[k], next.quick[k], seconds, next.quick[k] > slow[k] ? kSlowRise : kSlowFall);
  }
  return next;
}

Signals StepSignals::at(float progress) const {
  Signals between;
  for (std::size_t k = 0; k < between.quick.size(); ++k) {
    between.quick[k] = std::lerp(start.quick[k], end.quick[k], progress);
    between.slow[k] = std::lerp(start.slow[k], end.slow[k], progress);
  }
  return between;
}

}  // namespace sandreel
