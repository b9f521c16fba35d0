// Each stage of a step on its own, on one thread. An item is a grain, or for the fields a cell.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "boids/boids.hpp"
#include "dem/dem.hpp"
#include "dem/kernels.hpp"
#include "dem/stir.hpp"
#include "draw/renderer.hpp"
#include "field/grid.hpp"
#include "field/splat.hpp"
#include "field/wind.hpp"
#include "params/preset.hpp"
#include "params/show.hpp"
#include "solver/flock.hpp"
#include "solver/solver.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {

const ThreadLimit kOneThread(1);

constexpr float kAspect = 4.F / 3;
constexpr Cutoff kCutoff{1, 0.3F};

/// The stir scene, halfway through its run, sorted and with its neighbours found.
struct Stirred {
  explicit Stirred(ContactModel law) : forces(Stir{law}.forces()) {
    dem.edit() = Stir{law}.grains();
    for (int step = 0; step < 1000; ++step) dem.step(forces, Stir::kStep);
    grains = dem.grains();
    sort();
    search();
  }

  void sort() {
    cells.sort(grains, spare, forces.box, 1.1F + kCutoff.skin);
    grains.x.pad(kFarAway);
  }

  void search() {
    lists.resize(patches_of(grains.size()));
    for (int k = 0; k < count_of(lists); ++k) find_neighbours(grains, cells.table(), kCutoff, k, lists[k]);
  }

  void step() {
    for (int k = 0; k < count_of(lists); ++k)
      step_patch(grains, k, lists[k], forces, Stir::kStep, nullptr, spare);
  }

  void sort_search_and_step() {
    dem.edit();
    dem.step(forces, Stir::kStep);
  }

  Forces forces;
  Dem dem;
  Particles grains;
  Particles spare;
  CellSort cells;
  std::vector<NeighbourList> lists;
};

template <typename Work>
void measure(benchmark::State& state, std::size_t items, Work work) {
  while (state.KeepRunning()) work();
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items));
}

void solver(benchmark::State& state, ContactModel law, void (Stirred::*stage)()) {
  Stirred scene(law);
  measure(state, scene.grains.size(), [&] { (scene.*stage)(); });
}
BENCHMARK_CAPTURE(solver, sort_linear, ContactModel::kLinear, &Stirred::sort);
BENCHMARK_CAPTURE(solver, sort_hertz, ContactModel::kHertz, &Stirred::sort);
BENCHMARK_CAPTURE(solver, neighbours, ContactModel::kLinear, &Stirred::search);
BENCHMARK_CAPTURE(solver, step_linear, ContactModel::kLinear, &Stirred::step);
BENCHMARK_CAPTURE(solver, all_hertz, ContactModel::kHertz, &Stirred::sort_search_and_step);

/// Ragged islands over half of the picture, which drift with the phase.
GreyPicture islands(float phase) {
  GreyPicture picture({480, 360});
  for (int y = 0; y < 360; ++y) {
    for (int x = 0; x < 480; ++x) {
      const float height = std::sin(0.03F * to_float(x) + phase) +
                           std::sin(0.05F * to_float(y) + std::sin(0.09F * to_float(x)));
      picture.row(y)[x] = height > 0 ? 255 : 0;
    }
  }
  return picture;
}

/// A preset, swaying between two pictures.
struct Swaying {
  explicit Swaying(const char* preset = "sand") : params(load_preset(preset)) {
    cpu->reset(kAspect);
    grid = cpu->prepare(params, to_float(kReferenceSeconds));
    from = make_target(islands(0), ThresholdRule{}, grid);
    to = make_target(islands(0.2F), ThresholdRule{}, grid);
    for (int frame = 0; frame < 60; ++frame) advance();
  }

  void advance() {
    std::swap(from, to);
    stats = cpu->step({from, to, to_float(kReferenceSeconds)});
  }

  Params params;
  std::unique_ptr<Solver> cpu = make_cpu_solver(1);
  StepStats stats;
  Size grid;
  Target from;
  Target to;
};

void target(benchmark::State& state) {
  const GreyPicture picture = islands(0);
  const Size grid = Swaying().grid;
  measure(state, grid.area(), [&] { benchmark::DoNotOptimize(make_target(picture, ThresholdRule{}, grid)); });
}
BENCHMARK(target);

void density(benchmark::State& state) {
  const Stirred scene(ContactModel::kLinear);
  const Particles& grains = scene.grains;
  Grid grid(force_grid(to_float(grains.size()), kAspect));
  measure(state, grains.size(), [&] {
    splat(grains.x.values(), grains.y.values(), grains.coupling.values(), scene.forces.box, grid);
  });
}
BENCHMARK(density);

void wind(benchmark::State& state) {
  const Swaying scene;
  Wind air(scene.grid);
  measure(state, scene.grid.area(),
          [&] { air.pressure(scene.from.cover, scene.to.cover, Params{}.wind_leak); });
}
BENCHMARK(wind);

/// An item is one step of one particle, with everything that a frame needs but its target and its drawing.
void whole_frame(benchmark::State& state, const char* preset) {
  Swaying scene(preset);
  measure(state, static_cast<std::size_t>(scene.stats.count) * round_to_int(scene.stats.substeps),
          [&] { scene.advance(); });
}
BENCHMARK_CAPTURE(whole_frame, sand, "sand");
BENCHMARK_CAPTURE(whole_frame, boids, "boids");
BENCHMARK_CAPTURE(whole_frame, boids_classic, "boids-classic");

/// The sort, the search and the steering of a flock that fills the picture.
void flocking(benchmark::State& state) {
  const Params params = load_preset("boids");
  const FlockRules rules =
      flock_rules(params, {kAspect, 1}, std::sqrt(kAspect / to_float(params.particles)), 1);
  Particles start;
  for (int k = 0; k < params.particles; ++k)
    start.add({kAspect * hash_unit(k, 0), hash_unit(k, 1)}, {}, 0, k);
  // With no wind to keep it even it would gather in clumps, so it starts afresh each second.
  measure(state, std::size_t{60} * params.particles, [&] {
    Particles flock = start;
    Boids boids;
    for (int step = 0; step < 60; ++step) boids.step(flock, rules, {}, 1.F / 60);
  });
}
BENCHMARK(flocking);

/// 10,000 cues that overlap, and each blend a whole preset and the camera.
std::string long_show() {
  std::string text;
  for (int k = 0; k < 10000; ++k)
    text += fmt::format("[[cue]]\nat = {}\nover = 0.1\npreset = '{}'\nzoom = {}\n", k / 50.0,
                        k % 2 == 0 ? "pour" : "embers", 1 + k % 3);
  return text;
}

void loading_a_show(benchmark::State& state) {
  const std::string text = long_show();
  measure(state, 1, [&] { benchmark::DoNotOptimize(parse_preset(text, "")); });
}
BENCHMARK(loading_a_show);

void applying_cues(benchmark::State& state) {
  const Params show = parse_preset(long_show(), "");
  double time = 0;
  measure(state, 1,
          [&] { benchmark::DoNotOptimize(params_at(show, time = std::fmod(time + 1.0 / 30, 200))); });
}
BENCHMARK(applying_cues);

void draw(benchmark::State& state, const char* preset) {
  const Swaying swaying(preset);
  Snapshot snapshot;
  snapshot.aspect = kAspect;
  snapshot.boids = swaying.params.simulation == SimulationKind::kBoids;
  snapshot.handle = swaying.cpu->particles(Colouring::kPalette, nullptr);
  ColourPicture picture({960, 720});
  const std::unique_ptr<Renderer> renderer = make_cpu_renderer();
  measure(state, swaying.stats.count, [&] {
    renderer->draw({snapshot, 1, swaying.params, Framing{picture.size}}, picture);
  });
}
BENCHMARK_CAPTURE(draw, sand, "sand");
BENCHMARK_CAPTURE(draw, boids, "boids");

}  // namespace
}  // namespace sandreel
