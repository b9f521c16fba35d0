#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "opengl/device.hpp"
#include "solver/solver.hpp"

namespace sandreel {

/// Says which GPU a switching solver is to use, and carries its messages back. Any thread may call it.
class SolverControl {
 public:
  /// From the next step. With null, the CPU.
  void use(std::shared_ptr<Device> gpu) {
    const std::scoped_lock lock(lock_);
    gpu_ = std::move(gpu);
  }
  [[nodiscard]] std::shared_ptr<Device> gpu() const {
    const std::scoped_lock lock(lock_);
    return gpu_;
  }

  void say(std::string line) { lines_.push(std::move(line)); }
  std::vector<std::string> take_lines() { return lines_.pop_all(); }

 private:
  mutable std::mutex lock_;
  std::shared_ptr<Device> gpu_;
  Channel<std::string> lines_;
};

inline std::string describe_failure(const GpuError& failure) {
  return std::string("simulating on the CPU instead: ") + failure.what();
}

/// A solver that moves between the CPU and a GPU with its particles. If the GPU fails, it says so in one
/// line, withdraws it from the control, and goes on on the CPU. It takes no more particles there than memory
/// holds.
std::unique_ptr<Solver> make_switching_solver(std::shared_ptr<SolverControl> control, std::uint64_t seed);

}  // namespace sandreel
