#pragma once

#include <vector>

#include "snapshot/snapshot.hpp"

namespace sandreel {

/// A step's cost grows as this power of the count: finer grains also need more substeps in a heap.
constexpr double kCostPower = 1.2;

/// What a step that was played cost.
struct StepCost {
  double seconds = 0;  ///< That it covered.
  double load = 0;     ///< The time that it takes at full effort, or its picture does, over those.
  bool shed = false;
  int particles = 0;  ///< That it had, in all layers.
  SolverKind solver = SolverKind::kCpu;
};

/// Finds the `particles` that this machine plays without shedding. The count rises only in the first seconds
/// that have something to show, and never once it has fallen, so it cannot pump. On another solver it
/// searches anew.
class CountFinder {
 public:
  /// It starts from a preset's count, and stays within a range around that.
  explicit CountFinder(int preset_count) : preset_count_(preset_count), count_(preset_count) {}

  void observe(const StepCost& step);

  /// For other footage: it may rise again.
  void search_again();

  [[nodiscard]] int count() const { return count_; }

  [[nodiscard]] bool can_fall() const;

 private:
  void judge();

  int preset_count_;
  int count_;
  SolverKind solver_ = SolverKind::kCpu;
  int chances_to_rise_ = kChancesToRise;
  double settling_ = kSettlingSeconds;

  // Since the last judgement.
  std::vector<double> loads_;
  double seconds_ = 0;
  double shed_seconds_ = 0;

  static constexpr int kChancesToRise = 4;
  static constexpr double kSettlingSeconds = 0.7;  ///< In which grains change their size, and dunes fall out.
};

}  // namespace sandreel
