#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "opengl/device.hpp"
#include "snapshot/snapshot.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

using Cancelled = std::function<bool()>;

/// Throws GpuError if the driver refuses any kernel of the solver. With a cold cache this takes seconds, so
/// `cancelled` is asked after each.
void compile_kernels(Device& device, const Cancelled& cancelled);

/// Runs small scenes on both solvers, and draws them with both renderers. Returns why the GPU is not to be
/// taken: it fails, gives other results, or is slower with so many particles. Once cancelled, the answer
/// means nothing.
std::optional<std::string> objection_to(
    const std::shared_ptr<Device>& device, int particles, const Cancelled& cancelled = [] { return false; },
    const std::function<double()>& clock = wall_time);

/// The line that tells the user what `auto` has chosen.
std::string describe_verdict(const std::string& gpu, const std::optional<std::string>& objection);

/// With no window: the device that a choice comes to, or null for the CPU. `auto` says what it finds of a
/// real GPU. Throws Error if the GPU was asked for, and there is no OpenGL 4.3.
std::shared_ptr<Device> choose_device(SolverChoice choice, const HeadlessGl* gl, int particles);

}  // namespace sandreel
