#include <fmt/format.h>

#include "app/commands.hpp"
#include "dem/dem.hpp"
#include "dem/kernels.hpp"
#include "platform/output_file.hpp"
#include "platform/quitting.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr std::string_view kAsJson =
    R"({{"law": "{0}", "grains": {1}, "steps": {2}, "threads": {3}, "lanes": {4}, "seconds": {5:.6f}, )"
    R"("grain_steps_per_second": {6:.0f}, "kinetic_energy": {7:.6f}, "state_hash": "{8:016x}"}})"
    "\n";

constexpr std::string_view kAsText =
    "law                     {0}\n"
    "grains                  {1}\n"
    "steps                   {2}\n"
    "threads                 {3}, of {4} lanes\n"
    "seconds                 {5:.3f}\n"
    "grain-steps a second    {6:.0f}\n"
    "mean kinetic energy     {7:.3f}\n"
    "state hash              {8:016x}\n";

}  // namespace

void bench(const BenchOptions& options) {
  const int threads = options.threads.value_or(available_cores());
  const ThreadLimit limit(threads);
  const Forces forces = options.scene.forces();
  Dem dem;
  dem.edit() = options.scene.grains();

  const double began = wall_time();
  for (int step = 0; step < options.steps; ++step) {
    if (quit_requested()) throw Error(fmt::format("stopped early, after {} steps", step));
    dem.step(forces, Stir::kStep);
  }
  const double seconds = wall_time() - began;

  const Particles& grains = dem.grains();
  OutputFile out("-");
  out.write(fmt::format(fmt::runtime(options.json ? kAsJson : kAsText),
                        options.scene.law == ContactModel::kHertz ? "hertz" : "linear", grains.size(),
                        options.steps, threads, kernel_lanes(), seconds,
                        grains.size() / seconds * options.steps, kinetic_energy(grains), state_hash(grains)));
  out.commit();
}

}  // namespace sandreel
