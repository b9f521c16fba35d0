#include "viewer/solver_picker.hpp"

#include <utility>

#include "solver/sizing.hpp"
#include "support/wall_clock.hpp"
#include "trial/gpu_trial.hpp"

namespace sandreel {

void SolverPicker::observe(std::span<const StepCost> steps) {
  if (!count_) return;
  for (const StepCost& step : steps) capacity_.observe(step, *count_);
}

bool SolverPicker::may_relieve_cpu() const {
  constexpr double kRecoverySeconds = 3;  // in which the effort rises again
  return objection_.valid() || (count_ && followed_ == SolverChoice::kCpu) ||
         (control_->gpu() && wall_time() < taken_at_ + kRecoverySeconds);
}

bool SolverPicker::abandon_gpu() {
  if (!device_) return false;
  control_->use(nullptr);
  device_->abandon();
  abandoned_.push_back(std::exchange(device_, nullptr));
  followed_ = SolverChoice::kCpu;
  return true;
}

/// Here `kAuto` stands for a GPU that passes the check.
SolverChoice SolverPicker::goal_of(SolverChoice choice) const {
  const bool too_many = count_ && (!capacity_.can_play(*count_) || *count_ > most_particles_in_memory());
  return choice == SolverChoice::kAuto && !too_many ? SolverChoice::kCpu : choice;
}

void SolverPicker::begin(SolverChoice goal, const Window& window) {
  followed_ = goal;
  checked_count_ = count_.value_or(0);
  if (goal == SolverChoice::kCpu) return control_->use(nullptr);
  if (!device_) device_ = std::make_shared<Device>(window.share_context());
  objection_ =
      std::async(std::launch::async,
                 [this, goal, device = device_, count = checked_count_]() -> std::optional<std::string> {
                   const auto cancelled = [this] { return cancelled_.load(); };
                   if (goal == SolverChoice::kAuto) return objection_to(device, count, cancelled);
                   compile_kernels(*device, cancelled);
                   return std::nullopt;
                 });
}

void SolverPicker::conclude(SolverChoice goal, Messages& messages) {
  const std::optional<std::string> objection = objection_.get();
  if (goal != followed_ || !device_) return;
  control_->use(objection ? nullptr : device_);
  taken_at_ = wall_time();
  if (goal == SolverChoice::kAuto) messages.info(describe_verdict(device_->name(), objection));
}

void SolverPicker::update(SolverChoice& choice, std::optional<int> count, const Window& window,
                          Messages& messages) {
  for (const std::string& line : control_->take_lines()) messages.info(line);
  count_ =
      choice == SolverChoice::kAuto && !window.software_gl() && has_compute_shaders() ? count : std::nullopt;
  const SolverChoice goal = goal_of(choice);
  try {
    if (ready(objection_)) conclude(goal, messages);
    // A GPU that was too slow or too small may do for quite another count.
    const bool again = goal == SolverChoice::kAuto && !control_->gpu() &&
                       (count.value_or(0) > 2 * checked_count_ || 2 * count.value_or(0) < checked_count_);
    if (!objection_.valid() && (goal != followed_ || again)) begin(goal, window);
  } catch (const GpuError& failure) {
    control_->use(nullptr);
    messages.info(describe_failure(failure));
  }
  if (choice == SolverChoice::kGpu && !objection_.valid() && !control_->gpu())
    followed_ = choice = SolverChoice::kCpu;
}

}  // namespace sandreel
