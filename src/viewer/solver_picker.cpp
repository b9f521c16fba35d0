#include "viewer/solver_picker.hpp"

#include <utility>

#include "gpu/check.hpp"

namespace sandreel {

void SolverPicker::begin(SolverChoice choice, const Window& window) {
  if (choice == SolverChoice::kCpu || (choice == SolverChoice::kAuto && window.software_gl()))
    return control_->use(nullptr);
  if (!device_) device_ = std::make_shared<Device>(window.share_context());
  objection_ = std::async(std::launch::async, [this, choice]() -> std::optional<std::string> {
    compile_kernels(*device_, [this] { return cancelled_.load(); });
    return choice == SolverChoice::kAuto && !cancelled_ ? objection_to(device_) : std::nullopt;
  });
}

void SolverPicker::update(SolverChoice& choice, const Window& window, Messages& messages) {
  for (const std::string& line : control_->take_lines()) messages.info(line);
  try {
    if (ready(objection_)) {
      const std::optional<std::string> objection = objection_.get();
      if (choice == followed_) {
        control_->use(objection ? nullptr : device_);
        if (choice == SolverChoice::kAuto) messages.info(describe_verdict(device_->name(), objection));
      }
    }
    if (!objection_.valid() && std::exchange(followed_, choice) != choice) begin(choice, window);
  } catch (const GpuError& failure) {
    control_->use(nullptr);
    messages.info(describe_failure(failure));
  }
  if (choice == SolverChoice::kGpu && !objection_.valid() && !control_->gpu())
    followed_ = choice = SolverChoice::kCpu;
}

}  // namespace sandreel
