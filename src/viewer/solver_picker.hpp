#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "gpu/solver_switch.hpp"
#include "platform/window.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// Turns the user's choice of solver into a GPU or none. A GPU's kernels are compiled, and for `auto`
/// checked, in the background, while the CPU plays. It belongs to the main thread, and must outlive all
/// snapshots.
class SolverPicker {
 public:
  SolverPicker() = default;
  SolverPicker(const SolverPicker&) = delete;
  SolverPicker& operator=(const SolverPicker&) = delete;
  ~SolverPicker() { cancelled_ = true; }

  [[nodiscard]] const std::shared_ptr<SolverControl>& control() const { return control_; }

  /// If the GPU was asked for and has failed, the choice becomes the CPU, so that it can be asked for again.
  void update(SolverChoice& choice, const Window& window, Messages& messages);

 private:
  void begin(SolverChoice choice, const Window& window);

  std::shared_ptr<Device> device_;
  std::shared_ptr<SolverControl> control_ = std::make_shared<SolverControl>();
  SolverChoice followed_ = SolverChoice::kCpu;
  std::atomic<bool> cancelled_ = false;
  std::future<std::optional<std::string>> objection_;  ///< Last, since destroying it waits for its thread.
};

}  // namespace sandreel
