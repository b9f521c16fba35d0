#pragma once

#include <limits>
#include <vector>

#include "engine/count_finder.hpp"

namespace sandreel {

/// Learns from the steps that are played which counts are too many for the CPU solver.
class CpuCapacity {
 public:
  /// `count` is the `particles` that was asked for.
  void observe(const StepCost& step, int count);

  /// True until it has been seen to fail at that count, or at one that implies it.
  [[nodiscard]] bool can_play(int count) const { return count < too_many_; }

 private:
  double too_many_ = std::numeric_limits<double>::infinity();

  // Since the last judgement.
  int count_ = 0;
  std::vector<double> loads_;
  double wall_seconds_ = 0;
};

}  // namespace sandreel
