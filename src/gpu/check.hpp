#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "gpu/solver_switch.hpp"
#include "opengl/device.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

/// Throws GpuError if the driver refuses any kernel. With a cold cache this takes seconds, so `cancelled` is
/// asked after each.
void compile_kernels(Device& device, const std::function<bool()>& cancelled);

/// Runs some small scenes on both solvers, for at most about `seconds`. Returns why the GPU is not to be
/// taken, if it gives other results, or is slower with `timed_particles`.
std::optional<std::string> objection_to(const std::shared_ptr<Device>& device, double seconds = 0.9,
                                        int timed_particles = 100000,
                                        const std::function<double()>& clock = wall_time);

/// The line that tells the user what `auto` has chosen.
std::string describe_verdict(const std::string& gpu, const std::optional<std::string>& objection);

/// With no window: the device that a choice comes to, or null for the CPU. `auto` says what it finds of a
/// real GPU. Throws Error if the GPU was asked for, and there is no OpenGL 4.3.
std::shared_ptr<Device> choose_device(SolverChoice choice, const HeadlessGl* gl);

/// The objection to a GPU that has no other fault.
constexpr const char* kSlowerGpu = "it is slower than the CPU";

}  // namespace sandreel
