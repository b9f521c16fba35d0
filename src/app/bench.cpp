#include <fmt/format.h>

#include "app/commands.hpp"
#include "dem/dem.hpp"
#include "dem/kernels.hpp"
#include "gpu/gpu_box.hpp"
#include "platform/headless_gl.hpp"
#include "platform/output_file.hpp"
#include "platform/quitting.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/wall_clock.hpp"
#include "trial/gpu_trial.hpp"

namespace sandreel {
namespace {

constexpr std::string_view kAsJson =
    R"({{"law": "{0}", "grains": {1}, "steps": {2}, "threads": {3}, "lanes": {4}, "seconds": {5:.6f}, )"
    R"("grain_steps_per_second": {6:.0f}, "kinetic_energy": {7:.6f}, "state_hash": "{8:016x}", "solver": "{9}"}})"
    "\n";

constexpr std::string_view kAsText =
    "law                     {0}\n"
    "grains                  {1}\n"
    "steps                   {2}\n"
    "threads                 {3}, of {4} lanes\n"
    "seconds                 {5:.3f}\n"
    "grain-steps a second    {6:.0f}\n"
    "mean kinetic energy     {7:.3f}\n"
    "state hash              {8:016x}\n"
    "solver                  {9}\n";

struct Timed {
  Particles grains;
  double seconds;
};

void stop_if_asked(int steps_done) {
  if (quit_requested()) throw Error(fmt::format("stopped early, after {} steps", steps_done));
}

Timed time_cpu(const BenchOptions& options) {
  const Forces forces = options.scene.forces();
  Dem dem;
  dem.edit() = options.scene.grains();
  const double began = wall_time();
  for (int step = 0; step < options.steps; ++step) {
    stop_if_asked(step);
    dem.step(forces, Stir::kStep);
  }
  const double seconds = wall_time() - began;
  return {std::move(dem.edit()), seconds};
}

Timed time_gpu(const BenchOptions& options, const std::shared_ptr<Device>& device) {
  constexpr int kStepsInCall = 20;
  const Forces forces = options.scene.forces();
  GpuBox box(device);
  box.edit() = options.scene.grains();
  box.step(forces, Stir::kStep);  // which compiles the kernels and copies the grains, and so is not timed
  box.finish();
  const double began = wall_time();
  for (int step = 1; step < options.steps; step += kStepsInCall) {
    stop_if_asked(step);
    box.step(forces, Stir::kStep, std::min(kStepsInCall, options.steps - step));
  }
  box.finish();
  const double seconds = (wall_time() - began) * options.steps / std::max(options.steps - 1, 1);
  return {std::move(box.edit()), seconds};
}

}  // namespace

void bench(const BenchOptions& options) {
  const int threads = options.threads.value_or(available_cores());
  const ThreadLimit limit(threads);
  const std::unique_ptr<HeadlessGl> gl =
      options.solver == SolverChoice::kCpu
          ? nullptr
          : open_headless_gl(options.solver == SolverChoice::kGpu ? GlKind::kSoftware : GlKind::kHardware);
  const std::shared_ptr<Device> device =
      choose_device(options.solver, gl.get(), options.scene.columns * options.scene.rows);
  const auto [grains, seconds] = device ? time_gpu(options, device) : time_cpu(options);

  OutputFile out("-");
  out.write(fmt::format(fmt::runtime(options.json ? kAsJson : kAsText),
                        options.scene.law == ContactModel::kHertz ? "hertz" : "linear", grains.size(),
                        options.steps, threads, kernel_lanes(), seconds,
                        grains.size() / seconds * options.steps, kinetic_energy(grains), state_hash(grains),
                        device ? "gpu" : "cpu"));
  out.commit();
}

}  // namespace sandreel
