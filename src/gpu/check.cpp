#include "gpu/check.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <array>
#include <cmath>

#include "dem/dem.hpp"
#include "dem/stir.hpp"
#include "gpu/gpu_box.hpp"
#include "gpu/gpu_solver.hpp"
#include "params/preset.hpp"
#include "support/messages.hpp"

namespace sandreel {
namespace {

constexpr float kDiscRadius = 0.3F;

bool contacts_agree(const std::shared_ptr<Device>& device, ContactModel law) {
  constexpr int kSteps = 60;
  const Stir scene{law, 40, 30};
  Dem cpu;
  GpuBox gpu(device);
  gpu.edit() = cpu.edit() = scene.grains();
  gpu.step(scene.forces(), Stir::kStep, kSteps);
  for (int step = 0; step < kSteps; ++step) cpu.step(scene.forces(), Stir::kStep);
  return std::abs(kinetic_energy(gpu.grains()) / kinetic_energy(cpu.grains()) - 1) < 0.01;
}

Target disc_at(glm::vec2 centre, Size grid) {
  GreyPicture picture(grid);
  each_cell(grid, [&](int x, int y) {
    const bool inside = glm::distance((glm::vec2(x, y) + 0.5F) / to_float(grid.height), centre) < kDiscRadius;
    picture.row(grid.height - 1 - y)[x] = inside ? 255 : 0;
  });
  return make_rough_target(picture, {}, grid);
}

struct Trial {
  const char* preset;
  int particles;
  int steps;
};

struct Outcome {
  double inside = 0;  ///< Held particles in the disc.
  double seconds = 0;
};

/// A disc that moves aside half way through. Nothing if the time runs out.
std::optional<Outcome> try_on(Solver& solver, const Trial& trial, const std::function<double()>& clock,
                              double deadline) {
  const std::array<glm::vec2, 2> centres{{{0.45F, 0.55F}, {0.5F, 0.55F}}};
  Physics physics = load_preset(trial.preset);
  physics.particles = trial.particles;
  const auto seconds = to_float(kReferenceSeconds);
  solver.reset(1);
  const Size grid = solver.prepare(physics, seconds);
  const std::array targets{disc_at(centres[0], grid), disc_at(centres[1], grid)};
  double began = 0;
  for (int step = 0; step < trial.steps; ++step) {
    if (clock() > deadline) return std::nullopt;
    if (step == 1) began = clock();  // the first takes its memory
    const Target& target = targets.at(2 * step / trial.steps);
    solver.prepare(physics, seconds);
    solver.step({.from = target, .to = target, .seconds = seconds, .stage = stage_for(1, {})});
  }
  const std::shared_ptr<const ParticleHandle> handle = solver.particles(Colouring::kPalette, nullptr);
  Outcome outcome;
  for (const Particle& particle : handle->read().particles)
    outcome.inside +=
        particle.layer == Layer::kHeld && glm::distance(particle.position, centres[1]) < kDiscRadius ? 1 : 0;
  outcome.seconds = clock() - began;
  return outcome;
}

}  // namespace

std::string describe_verdict(const std::string& gpu, const std::optional<std::string>& objection) {
  return objection ? fmt::format("simulating on the CPU, and not on {}: {}", gpu, *objection)
                   : "simulating on " + gpu;
}

std::shared_ptr<Device> choose_device(SolverChoice choice, const HeadlessGl* gl) {
  if (choice == SolverChoice::kGpu) {
    std::unique_ptr<SharedContext> context = gl != nullptr ? gl->share() : nullptr;
    if (!context)
      throw Error("the GPU solver needs OpenGL 4.3, which is not available here; --solver cpu needs none");
    return std::make_shared<Device>(std::move(context));
  }
  if (choice == SolverChoice::kCpu || gl == nullptr || gl->kind() != GlKind::kHardware) return nullptr;
  std::shared_ptr<Device> device;
  std::optional<std::string> objection;
  try {
    device = std::make_shared<Device>(gl->share());
    compile_kernels(*device, [] { return false; });
    objection = objection_to(device);
  } catch (const GpuError& failure) {
    objection = failure.what();
  }
  print_message(describe_verdict(gl_renderer_name(), objection));
  return objection ? nullptr : device;
}

void compile_kernels(Device& device, const std::function<bool()>& cancelled) {
  for (const std::string& name : kernel_names()) {
    if (cancelled()) return;
    if (!name.starts_with("scene/")) device.call([&] { device.kernels().get(name); });
  }
}

std::optional<std::string> objection_to(const std::shared_ptr<Device>& device, double seconds,
                                        int timed_particles, const std::function<double()>& clock) {
  constexpr const char* kWrong = "its results differ from the CPU's";
  constexpr double kTolerance = 0.05;
  const double deadline = clock() + seconds;
  if (!contacts_agree(device, ContactModel::kLinear) || !contacts_agree(device, ContactModel::kHertz))
    return kWrong;
  bool faster = false;
  // Only the last is large enough to time.
  for (const Trial& trial :
       {Trial{"pour", 3000, 24}, Trial{"boids", 3000, 8}, Trial{"sand", timed_particles, 6}}) {
    const std::optional<Outcome> gpu = try_on(*make_gpu_solver(device, 1), trial, clock, deadline);
    if (!gpu) return kSlowerGpu;
    const std::optional<Outcome> cpu = try_on(*make_cpu_solver(1), trial, clock, deadline);
    if (!cpu) return "the CPU was too busy to compare it with";
    if (std::abs(gpu->inside - cpu->inside) > kTolerance * cpu->inside) return kWrong;
    faster = gpu->seconds < cpu->seconds;
  }
  return faster ? std::nullopt : std::optional<std::string>(kSlowerGpu);
}

}  // namespace sandreel
