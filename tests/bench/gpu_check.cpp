// Verifies and times the GPU solver, and writes some frames. It needs only EGL. docs/gpu.md describes it.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>

#include "dem/stir.hpp"
#include "draw/renderer.hpp"
#include "gpu/gpu_solver.hpp"
#include "kit/show.hpp"
#include "support/wall_clock.hpp"
#include "trial/gpu_trial.hpp"

namespace sandreel::test {
namespace {

constexpr double kTimedSeconds = 1;  // for each figure, unless one run takes longer
constexpr Size kFrame{1920, 1080};

template <typename Work>
auto on_device(Work work) {
  return test_device()->call([&] { return work(test_device()->usage()); });
}
GpuUsage usage_now() {
  return on_device([](const GpuUsage& usage) { return usage; });
}
void wait_for_gpu() {
  test_device()->call([] { Fence::here().wait(); });
}

/// The mean wall time of `work`, which has been run once before.
double seconds_for(const std::function<void()>& work) {
  work();
  wait_for_gpu();
  const double began = wall_time();
  int runs = 0;
  for (; runs == 0 || wall_time() < began + kTimedSeconds; ++runs) work();
  wait_for_gpu();
  return (wall_time() - began) / runs;
}

void time_copy(int grains) {
  const std::size_t bytes = grains * sizeof(glm::vec4);
  test_device()->call([&] {
    Compute compute(test_device()->kernels(), test_device()->usage());
    compute.clear("from", bytes);
    constexpr int kCopies = 100;
    const double seconds = seconds_for([&] {
      for (int copy = 0; copy < kCopies; ++copy) compute.copy("from", "to", bytes);
      Fence::here().wait();
    });
    fmt::print("a plain copy of 16 bytes a grain: {:.1f} million grains a second\n",
               1e-6 * kCopies * grains / seconds);
  });
}

void time_stir(int grains, ContactModel law) {
  constexpr int kSteps = 10;
  const int side = round_to_int(std::sqrt(grains));
  const Stir scene{law, side, side};
  Dem cpu;
  GpuBox gpu(test_device());
  gpu.edit() = cpu.edit() = scene.grains();
  gpu.step(scene.forces(), Stir::kStep);
  const GpuUsage before = usage_now();
  gpu.step(scene.forces(), Stir::kStep, kSteps);
  const GpuUsage after = usage_now();
  const double on_gpu = seconds_for([&] {
                          gpu.step(scene.forces(), Stir::kStep, kSteps);
                          gpu.finish();
                        }) /
                        kSteps;
  const double on_cpu = seconds_for([&] { cpu.step(scene.forces(), Stir::kStep); });
  fmt::print(
      "{} law, million grain-steps a second: GPU {:.1f}, CPU {:.1f}; {} dispatches a substep, on {} bytes a "
      "grain\n",
      law == ContactModel::kHertz ? "Hertz's" : "linear", 1e-6 * side * side / on_gpu,
      1e-6 * side * side / on_cpu, (after.dispatches - before.dispatches) / kSteps,
      (after.bytes_bound - before.bytes_bound) / kSteps / grains);
}

/// A figure that sways, on a film whose frames are known ahead.
class Film {
 public:
  Film(const Params& params, std::unique_ptr<Solver> solver)
      : scheduler_(params), engine_(std::move(solver)) {
    constexpr int kPoses = 30;
    for (int pose = 0; pose < kPoses; ++pose) {
      const float sway = std::sin(6.283F * to_float(pose) / kPoses);
      poses_.push_back(frame_of(
          [body = disc({0.67F + 0.1F * sway, 0.5F}, 0.33F),
           hand = disc({0.67F + 0.5F * sway, 0.8F}, 0.1F)](glm::vec2 at) { return body(at) || hand(at); }));
    }
    scheduler_.set_source(source_, Handover::kRestart);
    scheduler_.set_shape({to_float(kFrame.width) / kFrame.height});
  }

  Snapshot step() {
    source_.frames.clear();
    for (int ahead = steps_; ahead < steps_ + 20; ++ahead)
      source_.frames.emplace_back(poses_[ahead % poses_.size()]).time = ahead / 30.0;
    ++steps_;
    engine_.step(scheduler_.next_step().value());
    return engine_.snapshot(scheduler_.params());
  }

 private:
  std::vector<Frame> poses_;
  ScriptedSource source_;
  Scheduler scheduler_;
  Engine engine_;
  int steps_ = 0;
};

void write_ppm(const std::string& path, const ColourPicture& picture) {
  std::ofstream file(path, std::ios::binary);
  file << fmt::format("P6 {} {} 255\n", picture.size.width, picture.size.height);
  for (const std::uint32_t pixel : picture.pixels) {
    for (const unsigned shift : {16U, 8U, 0U}) file.put(static_cast<char>(pixel >> shift));
  }
  if (!file.flush()) throw Error("could not write " + path);
}

void print_kernel_times(Film& film) {
  on_device([](GpuUsage& usage) {
    usage.times.clear();
    usage.timing = true;
  });
  film.step();
  on_device([](GpuUsage& usage) { usage.timing = false; });
  for (const auto& [kernel, time] : usage_now().times)
    fmt::print("    {:<30} {:>5} runs {:>10.3f} ms\n", kernel, time.runs, 1e3 * time.seconds);
}

void time_film(const std::string& preset, int grains, const std::string& folder) {
  const Params params = with_particles(grains, preset);
  const int forming = params.pours() ? 24 : 4;
  const auto formed = [&](Film& film) {
    for (int step = 0; step < forming; ++step) film.step();
    return seconds_for([&] { film.step(); });
  };
  Film film(params, make_gpu_solver(test_device(), 1));
  const double step = formed(film);
  const GpuUsage before = usage_now();
  const Snapshot snapshot = film.step();
  const GpuUsage after = usage_now();

  const std::unique_ptr<Renderer> renderer = make_gl_renderer();
  ColourPicture picture(kFrame);
  const Scene scene{snapshot, 1, params,
                    params.pours() ? box_in_frame(kAspect, Framing{kFrame}) : frame_box(kAspect, kFrame)};
  const double drawing = seconds_for([&] { renderer->draw(scene, picture); });
  write_ppm(fmt::format("{}/{}-{}.ppm", folder, preset, grains), picture);
  Film on_cpu(params, make_cpu_solver(1));
  fmt::print(
      "{}: a step takes {:.1f} ms on the GPU and {:.1f} ms on the CPU; a 1080p picture, read back, {:.1f} "
      "ms\n",
      preset, 1e3 * step, 1e3 * formed(on_cpu), 1e3 * drawing);
  fmt::print(
      "  {} particles; {} bytes of buffers for each of the count; in a step, {} dispatches and {} stalls\n",
      snapshot.stats.count, after.bytes / grains, after.dispatches - before.dispatches,
      after.stalls - before.stalls);
  print_kernel_times(film);
  (void)std::fflush(stdout);
}

int check(std::span<char*> words) {
  setenv("SANDREEL_TEST_SOLVER", "gpu", 1);  // NOLINT(concurrency-mt-unsafe)
  std::filesystem::create_directories(words[1]);
  fmt::print("{}\n", test_device()->name());
  double began = wall_time();
  compile_kernels(*test_device(), [] { return false; });
  fmt::print("the kernels compiled in {:.2f} s\n", wall_time() - std::exchange(began, wall_time()));
  const std::optional<std::string> objection = objection_to(test_device(), 1'000'000);
  fmt::print("after {:.2f} s of checks: {}\n", wall_time() - began, describe_verdict("it", objection));
  const int status = RUN_ALL_TESTS();

  std::vector<int> counts{100'000, 1'000'000, 4'000'000};
  if (words.size() > 2) counts.clear();
  for (const char* word : words.subspan(2)) counts.push_back(std::stoi(word));
  for (const int grains : counts) {
    fmt::print("\n{} grains\n", grains);
    try {
      time_copy(grains);
      for (const ContactModel law : {ContactModel::kLinear, ContactModel::kHertz}) time_stir(grains, law);
      for (const char* preset : {"sand", "pour"}) time_film(preset, grains, words[1]);
    } catch (const GpuError& failure) {
      fmt::print("left out: {}\n", failure.what());
    }
    (void)std::fflush(stdout);
  }
  return status;
}

}  // namespace
}  // namespace sandreel::test

int main(int argc, char** argv) try {
  GTEST_FLAG_SET(filter, SANDREEL_GPU_CHECKS);
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  if (argc < 2) throw sandreel::Error("Usage: gpu_check FOLDER_FOR_FRAMES [GRAINS...]");
  return sandreel::test::check(std::span(argv, argc));
} catch (const std::exception& problem) {
  (void)std::fputs((std::string(problem.what()) + "\n").c_str(), stderr);
  return 1;
}
