#include "viewer/auto_count.hpp"

#include <algorithm>
#include <utility>

#include "params/preset.hpp"
#include "params/show.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kReadingMarginOnGpu = 10;

}  // namespace

AutoCount::AutoCount(Document& document, bool on_gpu)
    : document_(document),
      reading_margin_(on_gpu ? kReadingMarginOnGpu : std::clamp(available_cores() / 2, 1, 4)) {}

void AutoCount::observe(std::span<const StepCost> steps, double picture_seconds) {
  if (steps.empty() || !document_.finds_count()) return;
  if (std::exchange(preset_, document_.preset().name) != preset_ || !finder_)
    finder_.emplace(built_in_preset(preset_).particles);
  for (StepCost step : steps) {
    step.load = std::max(step.load, picture_seconds / step.seconds);
    finder_->observe(step);
    if (step.solver == SolverKind::kGpu) reading_margin_ = kReadingMarginOnGpu;
  }
  document_.apply(edit::FoundCount{finder_->count()});
}

void AutoCount::search_again() {
  if (finder_) finder_->search_again();
}

Physics AutoCount::physics_to_read_for() const {
  Physics physics = heaviest_physics(document_.show());
  const std::string& preset = document_.preset().name;
  if (document_.finds_count() || (finder_ && preset == preset_ && physics.particles == finder_->count()))
    physics.particles = built_in_preset(preset).particles * reading_margin_;
  return physics;
}

}  // namespace sandreel
