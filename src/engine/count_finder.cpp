#include "engine/count_finder.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr double kJudgedSeconds = 2;
constexpr double kWantedLoad = 0.7;  // leaves room for the busier scenes that are still to come
constexpr double kMostShed = 0.2;    // of the time judged: a cut may shed for a moment

// Over the count, how many particles a step has. An emptier one tells nothing of a busy one.
constexpr double kTooEmpty = 0.25;
constexpr double kBusy = 1.2;

// Factors on the count. Each change can be seen, so none is small.
constexpr double kLeastRise = 1.25;
constexpr double kMostRise = 2;
constexpr double kLeastFall = 0.85;
constexpr double kMostFall = 0.5;
constexpr double kFewest = 0.3;  // of the preset's
constexpr double kMost = 10;

// A pour of so many takes about 2 GB, which nearly every GPU that can play it has.
constexpr double kMostOnGpu = 3e6;
constexpr int kChancesOnGpu = 10;

int to_two_digits(double count) {
  const double unit = std::pow(10, std::floor(std::log10(count)) - 1);
  return round_to_int(std::round(count / unit) * unit);
}

}  // namespace

bool CountFinder::can_fall() const { return count_ > to_two_digits(kFewest * preset_count_); }

void CountFinder::search_again() {
  chances_to_rise_ = solver_ == SolverKind::kGpu ? kChancesOnGpu : kChancesToRise;
  settling_ = kSettlingSeconds;
}

void CountFinder::observe(const StepCost& step) {
  assert(step.seconds > 0 && step.load >= 0);
  if (std::exchange(solver_, step.solver) != step.solver) {
    if (solver_ == SolverKind::kCpu) count_ = std::min(count_, preset_count_);
    loads_.clear();
    seconds_ = shed_seconds_ = 0;
    search_again();
  }
  settling_ -= step.seconds;
  const double fullness = static_cast<double>(step.particles) / count_;
  if (settling_ > 0 || (fullness < kTooEmpty && !step.shed)) return;
  // Half of a step's cost is its grids', however few the particles.
  loads_.push_back(step.load * std::max(2 * kBusy / (kBusy + fullness), 1.0));
  seconds_ += step.seconds;
  if (step.shed) shed_seconds_ += step.seconds;
  if (seconds_ < kJudgedSeconds) return;
  judge();
  loads_.clear();
  seconds_ = shed_seconds_ = 0;
}

void CountFinder::judge() {
  const auto high = loads_.begin() + count_of(loads_) * 3 / 4;
  std::ranges::nth_element(loads_, high);
  const double fitting = std::pow(kWantedLoad / std::max(*high, 1e-3), 1 / kCostPower);
  double factor = 1;
  if (shed_seconds_ > kMostShed * seconds_) {
    factor = std::clamp(fitting, kMostFall, kLeastFall);
    chances_to_rise_ = 0;
  } else if (chances_to_rise_ > 0) {
    --chances_to_rise_;
    if (fitting >= kLeastRise) factor = std::min(fitting, kMostRise);
  }
  if (factor == 1) return;
  count_ = to_two_digits(std::clamp(factor * count_, kFewest * preset_count_,
                                    solver_ == SolverKind::kGpu ? kMostOnGpu : kMost * preset_count_));
  settling_ = kSettlingSeconds;
}

}  // namespace sandreel
