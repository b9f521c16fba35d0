#include "engine/governor.hpp"

#include <array>
#include <cassert>
#include <cmath>

namespace sandreel {
namespace {

constexpr std::array kEfforts{1.F, 0.75F, 0.5F, 0.25F};
constexpr double kSmoothing = 0.15;  // seconds
constexpr double kMinSlack = 0.06;   // seconds: the steps done ahead absorb a short burst of work
constexpr double kShedAfter = 0.1;   // seconds at one level
constexpr double kRecoverAfter = 0.4;
constexpr double kRecoverBelow = 0.95;  // the load that is expected after recovering

/// The cost of a step at some level, over that at full effort. A fifth of it cannot be shed.
double relative_cost(std::size_t level) { return 0.2 + 0.8 * kEfforts.at(level); }

}  // namespace

void Governor::observe(double cost, double length, double slack) {
  assert(cost >= 0 && length > 0);
  load_ += (cost / length - load_) * (1 - std::exp(-length / kSmoothing));
  since_change_ += std::fmax(cost, length);
  const auto move_to = [&](std::size_t level) {
    load_ *= relative_cost(level) / relative_cost(level_);
    level_ = level;
    since_change_ = 0;
  };
  if (load_ > 1 && slack < kMinSlack) {
    if (level_ + 1 < kEfforts.size() && since_change_ > kShedAfter) move_to(level_ + 1);
  } else if (level_ > 0 && since_change_ > kRecoverAfter) {
    if (load_ * relative_cost(level_ - 1) / relative_cost(level_) < kRecoverBelow) move_to(level_ - 1);
  }
}

float Governor::effort() const { return kEfforts.at(level_); }

double Governor::savings() const { return 1 / relative_cost(level_); }

}  // namespace sandreel
