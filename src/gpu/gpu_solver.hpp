#pragma once

#include <memory>

#include "opengl/device.hpp"
#include "solver/solver.hpp"

namespace sandreel {

/// A solver whose particles stay on a GPU. Any of its calls may throw GpuError.
std::unique_ptr<Solver> make_gpu_solver(std::shared_ptr<Device> device, std::uint64_t seed);

/// Boids that are guided by cells count them one at a time, so only the CPU runs those.
inline bool runs_on_gpu(const Physics& physics) {
  return physics.simulation == SimulationKind::kSand || physics.guide == GuideKind::kWind;
}

}  // namespace sandreel
