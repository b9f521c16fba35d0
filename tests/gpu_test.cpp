// What only the GPU solver has. The tests of the physics run on it too: see kit/either_solver.hpp.
#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>
#include <utility>

#include "draw/renderer.hpp"
#include "field/wind.hpp"
#include "gpu/gpu_solver.hpp"
#include "gpu/solver_switch.hpp"
#include "kit/properties.hpp"
#include "kit/show.hpp"

namespace sandreel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Shape left_disc() { return disc({0.45F, 0.55F}, 0.3F); }
Shape right_disc() { return disc({0.85F, 0.55F}, 0.25F); }

Show show_on_gpu(const Params& params, std::uint64_t seed = 1) {
  return {params, make_gpu_solver(test_device(), seed)};
}
GpuUsage usage() {
  return test_device()->call([] { return test_device()->usage(); });
}

template <typename Work>
auto with_parts(glm::vec2 box, Work work) {
  return test_device()->call([&] {
    gpu::Parts parts(*test_device(), box);
    return work(parts);
  });
}

TEST(GpuKernels, TheSortOrdersTheLivingByCellAndThenById) {
  check_property(12, [] {
    const int count = pick(1, 20000);
    const gpu::NearGrid grid{{}, {pick(1, 150), pick(1, 150)}, 1};
    std::mt19937 random(pick(0, 1000));
    std::vector<uint> ids(count);
    std::iota(ids.begin(), ids.end(), 1);
    std::ranges::shuffle(ids, random);
    gpu::Slots slots(count);
    const int columns = static_cast<int>(grid.box.x) + 3;
    const int rows = std::max(std::min(static_cast<int>(grid.box.y) + 1, 2 * count / columns), 3);
    std::vector<std::tuple<int, int, uint, int>> plain;
    for (int slot = 0; slot < count; ++slot) {
      const glm::vec2 at = grid.box * glm::vec2(hash_unit(ids[slot], 0), hash_unit(ids[slot], 1));
      slots.motion[slot] = {at, 0, 0};
      slots.bodies[slot] = {ids[slot], slot % 7 == 3 ? kFreeState : kActiveState, 0.1F, 1};
      if (slot % 7 != 3)
        plain.emplace_back(static_cast<int>(at.y) % rows, static_cast<int>(at.x), ids[slot], slot);
    }
    std::ranges::sort(plain);
    const std::vector<int> order = with_parts(grid.box, [&](gpu::Parts& parts) {
      parts.pool.load(slots, count + 1);
      for (const bool again : {false, true}) parts.sorter.sort_by_cell(gpu::kHeldStates, grid, again);
      return parts.compute.read_array<int>("order", 4 + count);
    });
    RC_ASSERT(order[3] == count_of(plain));
    for (int entry = 0; entry < count_of(plain); ++entry)
      RC_ASSERT(order[4 + entry] == std::get<3>(plain[entry]));
  });
}

TEST(GpuKernels, TheSelectionPicksWhatNthElementWould) {
  check_property(20, [] {
    std::mt19937 random(pick(0, 1000));
    std::vector<uint> keys(pick(1, 30000));
    const int shift = pick(0, 20);  // for ties
    for (uint& key : keys) key = random() % 3 == 0 ? 0 : static_cast<uint>(random()) >> shift;
    gpu::Counts counts{};
    counts.to_pick = pick(0, 3) == 0 ? 0 : pick(1, count_of(keys));
    const uint threshold = with_parts({1, 1}, [&](gpu::Parts& parts) {
      parts.compute.upload("keys", std::as_bytes(std::span(keys)));
      parts.compute.write("counts", bytes_of(counts));
      parts.sorter.select(count_of(keys));
      return parts.pool.read_counts().threshold;
    });
    std::ranges::sort(keys, std::greater{});
    const uint first_left = counts.to_pick < count_of(keys) ? keys[counts.to_pick] : 0;
    const auto above = [&](uint least) {
      return std::ranges::count_if(keys, [=](uint key) { return key > least; });
    };
    RC_ASSERT(above(threshold) == above(first_left));
  });
}

TEST(GpuKernels, TheWindIsTheCpuSolversOnAnyGrid) {
  for (const Size grid : {Size{4, 4}, Size{22, 14}, Size{134, 102}, Size{300, 20}}) {
    const glm::vec2 box(to_float(grid.width) / to_float(grid.height), 1);
    const Target target = make_target(*frame_of(right_disc()).picture, ThresholdRule{}, grid);
    Grid density = make_target(*frame_of(left_disc()).picture, ThresholdRule{}, grid).cover;
    std::vector<int> whole;
    each_cell(grid, [&](int x, int y) { whole.push_back(round_to_int(4096 * density.row(y)[x])); });
    const Physics physics;
    const DriveRule rule{20, 3, 100, 500, 0.05F};
    VectorField expected(grid);
    Wind wind(grid);
    stencils().drive(wind.pressure(density, target.cover, physics.wind_leak), target.distance,
                     box / glm::vec2(to_vector(grid)), rule, expected);
    const Fields found = with_parts(box, [&](gpu::Parts& parts) {
      parts.fields.resize(grid);
      parts.fields.begin_step({target, target, 1}, physics);
      parts.fields.blend({target, target, 1}, 0.5F);
      parts.compute.write("density", std::as_bytes(std::span(whole)));
      parts.fields.sum(0);
      parts.fields.solve_wind(physics, rule);
      return parts.fields.read();
    });
    float worst = 0;
    each_cell({grid.width + 2, grid.height + 2}, [&](int x, int y) {
      worst = std::max(worst, glm::distance(found.drive.at(x - 1, y - 1), expected.at(x - 1, y - 1)));
    });
    EXPECT_LT(worst, 0.02F * rule.wind_speed * rule.damping) << grid.width;
  }
}

TEST(GpuSolver, ASeedRepeatsExactlyAndNoStepStalls) {
  for (const char* preset : {"pour", "sand", "starlings", "lightbox"}) {
    const auto result = [&](std::uint64_t seed) {
      Show show = show_on_gpu(with_particles(1500, preset), seed);
      const std::int64_t stalls = usage().stalls;
      show.play(left_disc(), 6);
      show.use_tool({.tool = Tool::kBlast, .position = {0.5F, 0.5F}});
      const Readback end = show.play(right_disc(), 6);
      EXPECT_EQ(usage().stalls - stalls, 2) << preset;  // the two readings
      return positions_of(end);
    };
    const std::vector<glm::vec2> first = result(5);
    EXPECT_GT(first.size(), 150U) << preset;
    EXPECT_TRUE(result(5) == first) << preset;
    EXPECT_FALSE(result(6) == first) << preset;
  }
}

TEST(GpuSolver, FallenSandHeapsAsOnTheCpuAndThenSleeps) {
  const auto dune = [](Show show) {
    show.play(disc({0.67F, 0.5F}, 0.25F), 25);
    for (int seconds = 0; seconds < 8 && (seconds == 0 || !show.at_rest()); ++seconds)
      show.play(plain(false), 30);
    EXPECT_TRUE(show.at_rest());
    const Readback end = show.play(plain(false), 1);
    EXPECT_EQ(diameters_moved(end), 0);
    return glm::dvec2(end.particles.size(),
                      mean_of(end, [](const Particle& grain) { return grain.position.y; }));
  };
  const Params params = with_particles(3000, "pour");
  const glm::dvec2 ratios = dune(show_on_gpu(params)) / dune(Show(params, make_cpu_solver(1)));
  EXPECT_NEAR(ratios.x, 1, 0.15);
  EXPECT_NEAR(ratios.y, 1, 0.25);
}

TEST(GpuSolver, AHeapStaysOnAFloorThatWidensAndFallsOutWhenThePouringEnds) {
  Show show = show_on_gpu(with_particles(1000, "pour"));
  const auto heaped = [](const Readback& now) {
    return std::ranges::count(now.particles, Layer::kHeaped, &Particle::layer);
  };
  show.play(left_disc(), 15);
  const auto before = heaped(show.play(plain(false), 18));
  ASSERT_GT(before, 100);
  show.set_shape({2.4F});
  EXPECT_GT(heaped(show.play(plain(false), 1)), before * 9 / 10);  // a few may drain
  show.set(with_particles(1000));
  EXPECT_EQ(heaped(show.play(plain(false), 1)), 0);
  const Readback later = show.play(plain(false), 24);
  EXPECT_EQ(later.particles.size(), 0U);
  EXPECT_FALSE(later.stats.pour);
}

TEST(GpuSolver, AFingerDigsAGroove) {
  Params params = with_particles(3000, "lightbox");
  params.invert = params.auto_threshold = false;
  params.mark_time = 3;
  Show show = show_on_gpu(params);
  const Shape tip = disc({0.6F, 0.5F}, 0.06F);
  const double before = fraction_in(show.play(plain(true), 4), tip);
  show.use_tool({.tool = Tool::kPlough, .position = {0.6F, 0.5F}, .size = 4});
  EXPECT_LT(fraction_in(show.play(plain(true), 8), tip), 0.3 * before);
}

TEST(GpuSolver, ItsBuffersStayUnder400BytesAGrainAndShrinkWithTheCount) {
  const std::int64_t before = usage().bytes;
  Params params = with_particles(30000);
  Show show = show_on_gpu(params);
  const Readback full = show.play(plain(true), 2);
  EXPECT_EQ(full.particles.size(), 30000U);
  const std::int64_t large = usage().bytes - before;
  EXPECT_LT(large, 400 * 30000);
  params.particles = 1000;
  show.set(params);
  show.play(plain(true), 20);
  EXPECT_EQ(show.play(plain(true), 1).particles.size(), 1000U);
  EXPECT_LT(usage().bytes - before - 48 * 30000, large / 3);  // less the snapshot that is still held
}

TEST(GpuSolver, ParticlesAreDrawnWhereTheyLieAsTheCpuDrawsTheirCopy) {
  for (const auto& [preset, tones] : {std::pair{"pour", false},
                                      {"pour", true},
                                      {"dyed", false},
                                      {"lightbox", false},
                                      {"mosaic", false},
                                      {"starlings", false},
                                      {"embers", false},
                                      {"embers", true},
                                      {"sand", false},
                                      {"boids", false}}) {
    Params params = with_particles(2000, preset);
    if (tones) {
      params.rendition = Rendition::kTone;
      params.tone_floor = 0.4F;
    }
    if (params.lighting == Lighting::kFlat) params.colouring = Colouring::kPressure;
    Show show = show_on_gpu(params);
    show.play(left_disc(), params.pours() ? 16 : 4);
    show.play(right_disc(), 4);
    const Snapshot snapshot = show.engine().snapshot(params);
    const Size size{320, 240};
    ColourPicture by_gl(size);
    ColourPicture by_cpu(size);
    const Scene scene{snapshot, 0.7F, params, frame_box(kAspect, size)};
    const std::int64_t stalls = usage().stalls;
    make_gl_renderer()->draw(scene, by_gl);
    EXPECT_EQ(usage().stalls, stalls);
    make_cpu_renderer()->draw(scene, by_cpu);
    double difference = 0;
    for (int k = 0; k < count_of(by_gl.pixels); ++k)
      difference += std::abs(static_cast<int>(by_gl.pixels[k] >> 8U & 255U) -
                             static_cast<int>(by_cpu.pixels[k] >> 8U & 255U));
    EXPECT_GT(std::set(by_gl.pixels.begin(), by_gl.pixels.end()).size(), 100U) << preset;
    EXPECT_LT(difference / count_of(by_gl.pixels), 1) << preset;
  }
}

class Switching : public testing::Test {
 protected:
  Show show_of(const Params& params) { return {params, make_switching_solver(control, 1)}; }

  std::shared_ptr<SolverControl> control = std::make_shared<SolverControl>();
};

TEST_F(Switching, EveryGrainOfEachLayerGoesToTheOtherSolverAndBack) {
  Show show = show_of(with_particles(3000, "pour"));
  show.play(left_disc(), 30);
  Readback before = show.play(right_disc(), 20);
  ASSERT_GT(before.stats.pour->heaped, 100);
  for (const SolverKind solver : {SolverKind::kGpu, SolverKind::kCpu}) {
    control->use(solver == SolverKind::kGpu ? test_device() : nullptr);
    const Readback after = show.play(right_disc(), 1);
    EXPECT_EQ(after.stats.solver, solver);
    std::map<std::uint64_t, Particle> now;
    for (const Particle& grain : after.particles) now[grain.id] = grain;
    EXPECT_EQ(now.size(), after.particles.size());
    int stayed = 0;
    for (const Particle& grain : before.particles) {
      if (grain.position.y < 0) continue;
      ASSERT_TRUE(now.contains(grain.id));
      EXPECT_EQ(now[grain.id].start_position, grain.position);
      EXPECT_NEAR(now[grain.id].tone, grain.tone, 0.005);
      stayed += now[grain.id].layer == grain.layer ? 1 : 0;
    }
    EXPECT_GT(stayed, 0.8 * count_of(before.particles));
    before = show.play(right_disc(), 4);
  }
  EXPECT_THAT(control->take_lines(), testing::IsEmpty());
}

TEST_F(Switching, BoidsThatAreGuidedByCellsSayThatTheyStayOnTheCpu) {
  control->use(test_device());
  Show show = show_of(with_particles(500, "boids-classic"));
  EXPECT_EQ(show.play(left_disc(), 3).stats.solver, SolverKind::kCpu);
  EXPECT_THAT(control->take_lines(), ElementsAre(HasSubstr("run on the CPU")));
  show.set(with_particles(500, "boids"));
  EXPECT_EQ(show.play(left_disc(), 1).stats.solver, SolverKind::kGpu);
}

TEST_F(Switching, WhatWillNotFitIsRefusedBeforeItIsTakenAndTheParticlesGoOn) {
  control->use(test_device());
  Show show = show_of(with_particles(2000));
  const Readback before = show.play(left_disc(), 5);
  const std::int64_t most_bytes = usage().most_bytes;
  show.set(with_particles(2000000000));
  const Readback after = show.play(left_disc(), 1);
  EXPECT_THAT(control->take_lines(),
              ElementsAre(HasSubstr("CPU instead: the GPU would need"), HasSubstr("staying at 2000")));
  EXPECT_LT(usage().most_bytes, most_bytes + 1000000);
  EXPECT_EQ(after.stats.solver, SolverKind::kCpu);
  EXPECT_EQ(ids_of(after), ids_of(before));
}

TEST_F(Switching, ALostContextCostsOneLineAndThePictureFormsAgainWithNewIds) {
  std::unique_ptr<SharedContext> context = test_context().share();
  SharedContext& lost = *context;
  const auto device = std::make_shared<Device>(std::move(context));
  control->use(device);
  Show show = show_of(with_particles(2000));
  const std::set<std::uint64_t> before = ids_of(show.play(left_disc(), 5));
  device->call([&] { lost.release(); });  // from now on, OpenGL does nothing
  const Readback after = show.play(right_disc(), 10);
  EXPECT_THAT(control->take_lines(), ElementsAre(HasSubstr("CPU instead: the GPU has stopped answering")));
  EXPECT_EQ(control->gpu(), nullptr);
  EXPECT_GT(fraction_in(after, right_disc()), 0.9);
  EXPECT_GT(*ids_of(after).begin(), *before.rbegin());
}

}  // namespace
}  // namespace sandreel::test
