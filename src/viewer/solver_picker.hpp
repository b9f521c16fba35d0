#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/cpu_capacity.hpp"
#include "gpu/solver_switch.hpp"
#include "platform/window.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// Turns the user's choice of solver into a GPU or none. `auto` wants one only for a count that the CPU
/// cannot play. A GPU's kernels are compiled, and for `auto` checked, in the background, while the CPU plays.
/// It belongs to the main thread, and must outlive all snapshots.
class SolverPicker {
 public:
  SolverPicker() = default;
  SolverPicker(const SolverPicker&) = delete;
  SolverPicker& operator=(const SolverPicker&) = delete;
  ~SolverPicker() { cancelled_ = true; }

  [[nodiscard]] const std::shared_ptr<SolverControl>& control() const { return control_; }

  /// `count` is nothing while the window is finding one that the CPU can play. If the GPU was asked for and
  /// has failed, the choice becomes the CPU, so that it can be asked for again.
  void update(SolverChoice& choice, std::optional<int> count, const Window& window, Messages& messages);
  void observe(std::span<const StepCost> steps);

  /// Whether a GPU may yet take over from a CPU that sheds work, or has only just done so.
  [[nodiscard]] bool may_relieve_cpu() const;

  /// After a reset. The CPU plays until a new context has been checked. Returns whether there was one to give
  /// up.
  bool abandon_gpu();

 private:
  [[nodiscard]] SolverChoice goal_of(SolverChoice choice) const;
  void begin(SolverChoice goal, const Window& window);
  void conclude(SolverChoice goal, Messages& messages);

  std::shared_ptr<Device> device_;
  std::vector<std::shared_ptr<Device>> abandoned_;  ///< Only this thread may destroy their windows.
  std::shared_ptr<SolverControl> control_ = std::make_shared<SolverControl>();
  CpuCapacity capacity_;
  std::optional<int> count_;  ///< Nothing unless `auto` could take a GPU for it.
  int checked_count_ = 0;
  SolverChoice followed_ = SolverChoice::kCpu;
  double taken_at_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::future<std::optional<std::string>> objection_;  ///< Last, since destroying it waits for its thread.
};

}  // namespace sandreel
