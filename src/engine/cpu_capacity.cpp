#include "engine/cpu_capacity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/numeric.hpp"

namespace sandreel {

void CpuCapacity::observe(const StepCost& step, int count) {
  // The median of so much play passes over a cut, and a stall of the machine.
  constexpr double kLeastSeconds = 2;
  constexpr int kLeastSteps = 5;
  if (step.solver != SolverKind::kCpu) return;
  if (std::exchange(count_, count) != count || loads_.empty()) {
    loads_.clear();
    wall_seconds_ = 0;
  }
  loads_.push_back(step.load);
  wall_seconds_ += step.seconds * std::max(step.load, 1.0);
  if (wall_seconds_ < kLeastSeconds || count_of(loads_) < kLeastSteps) return;
  const auto median = loads_.begin() + count_of(loads_) / 2;
  std::ranges::nth_element(loads_, median);
  if (*median > 1) too_many_ = count / std::pow(*median, 1 / kCostPower);
  loads_.clear();
}

}  // namespace sandreel
