#include "trial/gpu_trial.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "dem/dem.hpp"
#include "dem/stir.hpp"
#include "draw/renderer.hpp"
#include "engine/engine.hpp"
#include "gpu/gpu_box.hpp"
#include "gpu/gpu_solver.hpp"
#include "params/preset.hpp"
#include "support/messages.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr int kComparedParticles = 3000;
constexpr int kMostTimedParticles = 300000;  // enough to fill any GPU

struct Disc {
  glm::vec2 centre;
  float radius;

  [[nodiscard]] bool holds(glm::vec2 position) const { return glm::distance(position, centre) < radius; }
};

// The second is smaller, so that a pour lets sand go and heaps it.
constexpr Disc kFirstDisc{{0.5F, 0.5F}, 0.33F};
constexpr Disc kSecondDisc{{0.55F, 0.55F}, 0.22F};

/// A solver that is shown discs.
class Trial {
 public:
  Trial(std::unique_ptr<Solver> solver, const char* preset, int particles, const Cancelled& stop)
      : stop_(stop), engine_(std::move(solver), stop) {
    input_.params = load_preset(preset);
    input_.params.particles = particles;
    input_.seconds = to_float(kReferenceSeconds);
    input_.fills_frame = input_.params.pours();
  }

  /// Takes at least one step, even if it is told to stop.
  void show(const Disc& disc, int steps) {
    constexpr int kSide = 180;
    auto picture = std::make_shared<GreyPicture>(Size{kSide, kSide});
    each_cell(picture->size, [&](int x, int y) {
      picture->row(kSide - 1 - y)[x] = disc.holds((glm::vec2(x, y) + 0.5F) / to_float(kSide)) ? 255 : 0;
    });
    input_.from = input_.to = {input_.end_time, picture};
    for (int step = 0; step < steps && (step == 0 || !stop_()); ++step) {
      input_.start_time = std::exchange(input_.end_time, input_.end_time + input_.seconds);
      engine_.step(input_);
    }
    (void)engine_.at_rest();  // which waits for a GPU
  }

  [[nodiscard]] const Look& look() const { return input_.params; }
  [[nodiscard]] Snapshot snapshot() const { return engine_.snapshot(look()); }

 private:
  Cancelled stop_;
  Engine engine_;
  StepInput input_;
};

struct Census {
  explicit Census(const Snapshot& snapshot) {
    for (const Particle& particle : snapshot.handle->read().particles) {
      held += particle.layer == Layer::kHeld ? 1 : 0;
      in_disc += particle.layer == Layer::kHeld && kSecondDisc.holds(particle.position) ? 1 : 0;
      if (particle.layer != Layer::kHeaped) continue;
      heaped += 1;
      heap_height += particle.position.y - snapshot.stage.min.y;
    }
    heap_height /= std::max(heaped, 1.0);
  }

  double held = 0;
  double in_disc = 0;
  double heaped = 0;
  double heap_height = 0;  ///< The mean of its grains.
};

bool agree(double found, double expected, double tolerance) {
  return std::abs(found - expected) <= tolerance * expected;
}

bool contacts_agree(const std::shared_ptr<Device>& device, ContactModel law) {
  constexpr int kSteps = 60;
  const Stir scene{law, 40, 30};
  Dem cpu;
  GpuBox gpu(device);
  gpu.edit() = cpu.edit() = scene.grains();
  gpu.step(scene.forces(), Stir::kStep, kSteps);
  for (int step = 0; step < kSteps; ++step) cpu.step(scene.forces(), Stir::kStep);
  return agree(kinetic_energy(gpu.grains()), kinetic_energy(cpu.grains()), 0.01);
}

/// Whether OpenGL draws the particles where they lie, as the CPU draws a copy of them.
bool pictures_agree(Device& device, const Snapshot& snapshot, const Look& look) {
  constexpr Size kSize{240, 240};
  constexpr double kMeanLevels = 2;  // of 255
  const Scene scene{snapshot, 1, look,
                    frame_look(snapshot.aspect, kSize, snapshot.stats.pour.has_value(), false, look)};
  ColourPicture by_gl(kSize);
  ColourPicture by_cpu(kSize);
  const bool read_back = device.call([&] {
    const std::int64_t stalls = device.usage().stalls;
    make_gl_renderer()->draw(scene, by_gl);
    return device.usage().stalls > stalls;
  });
  make_cpu_renderer()->draw(scene, by_cpu);
  const auto green = [](std::uint32_t pixel) { return static_cast<int>(pixel >> 8U & 255U); };
  double difference = 0;
  for (int k = 0; k < count_of(by_gl.pixels); ++k)
    difference += std::abs(green(by_gl.pixels[k]) - green(by_cpu.pixels[k]));
  return !read_back && difference < kMeanLevels * count_of(by_gl.pixels);
}

std::optional<std::string> find_difference(const std::shared_ptr<Device>& device,
                                           const Cancelled& cancelled) {
  if (!contacts_agree(device, ContactModel::kLinear) || !contacts_agree(device, ContactModel::kHertz))
    return "its contacts differ from the CPU's";
  for (const auto& [preset, steps] : {std::pair{"pour", 24}, {"boids", 8}, {"lightbox", 4}}) {
    Trial gpu(make_gpu_solver(device, 1), preset, kComparedParticles, cancelled);
    Trial cpu(make_cpu_solver(1), preset, kComparedParticles, cancelled);
    for (Trial* trial : {&gpu, &cpu}) {
      trial->show(kFirstDisc, steps);
      trial->show(kSecondDisc, steps);
    }
    const Snapshot snapshot = gpu.snapshot();
    if (cancelled() || !pictures_agree(*device, snapshot, gpu.look()))
      return "its pictures differ from the CPU's";
    const Census found(snapshot);
    const Census expected(cpu.snapshot());
    if (!agree(found.heaped, expected.heaped, 0.25) || !agree(found.heap_height, expected.heap_height, 0.35))
      return "its heaps differ from the CPU's";
    if (!agree(found.held, expected.held, 0.1) ||
        std::abs(found.in_disc - expected.in_disc) > 0.1 * expected.held)
      return "its figures differ from the CPU's";
  }
  return std::nullopt;
}

/// The CPU is given as long as the GPU took.
bool is_faster(const std::shared_ptr<Device>& device, int particles, const Cancelled& cancelled,
               const std::function<double()>& clock) {
  constexpr int kSteps = 5;
  const auto seconds_on = [&](std::unique_ptr<Solver> solver, std::optional<double> allowed) {
    std::optional<double> began;
    Trial trial(std::move(solver), "sand", particles,
                [&] { return cancelled() || (began && allowed && clock() - *began > *allowed); });
    trial.show(kFirstDisc, 1);  // which takes the memory
    began = clock();
    trial.show(kFirstDisc, kSteps);
    return clock() - *began;
  };
  const double on_gpu = seconds_on(make_gpu_solver(device, 1), std::nullopt);
  return seconds_on(make_cpu_solver(1), on_gpu) > on_gpu;
}

}  // namespace

void compile_kernels(Device& device, const Cancelled& cancelled) {
  for (const std::string& name : kernel_names()) {
    if (cancelled()) return;
    if (!name.starts_with("scene/")) device.call([&] { device.kernels().get(name); });
  }
}

std::optional<std::string> objection_to(const std::shared_ptr<Device>& device, int particles,
                                        const Cancelled& cancelled, const std::function<double()>& clock) {
  try {
    compile_kernels(*device, cancelled);
    if (cancelled()) return std::nullopt;
    if (std::optional<std::string> difference = find_difference(device, cancelled)) return difference;
    if (is_faster(device, std::min(particles, kMostTimedParticles), cancelled, clock)) return std::nullopt;
    return "it is slower than the CPU";
  } catch (const Error& failure) {
    return failure.what();
  }
}

std::string describe_verdict(const std::string& gpu, const std::optional<std::string>& objection) {
  return objection ? fmt::format("simulating on the CPU, and not on {}: {}", gpu, *objection)
                   : "simulating on " + gpu;
}

std::shared_ptr<Device> choose_device(SolverChoice choice, const HeadlessGl* gl, int particles) {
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
    objection = objection_to(device, particles);
  } catch (const GpuError& failure) {
    objection = failure.what();
  }
  print_message(describe_verdict(gl_renderer_name(), objection));
  return objection ? nullptr : device;
}

}  // namespace sandreel
