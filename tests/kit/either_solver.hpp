#pragma once
// The same tests run on either solver: SANDREEL_TEST_SOLVER=gpu in the environment picks the GPU's.

#include <memory>
#include <optional>

#include "dem/dem.hpp"
#include "gpu/gpu_box.hpp"
#include "solver/solver.hpp"

namespace sandreel::test {

bool on_gpu();

/// A real one, or else software. The first call makes a context current on its thread, for drawing.
const std::shared_ptr<Device>& test_device();
const HeadlessGl& test_context();

std::unique_ptr<Solver> make_test_solver(std::uint64_t seed);

class EitherDem {
 public:
  EitherDem() {
    if (on_gpu()) gpu_.emplace(test_device());
  }

  const Particles& grains() { return gpu_ ? gpu_->grains() : cpu_.grains(); }
  Particles& edit() { return gpu_ ? gpu_->edit() : cpu_.edit(); }

  void step(const Forces& forces, float dt, int steps = 1, const VectorField* drive = nullptr) {
    if (gpu_) return gpu_->step(forces, dt, steps, drive);
    for (int step = 0; step < steps; ++step) cpu_.step(forces, dt, drive);
  }

 private:
  Dem cpu_;
  std::optional<GpuBox> gpu_;
};

}  // namespace sandreel::test
