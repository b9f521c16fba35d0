// What the GPU solver asks of a driver, and what it makes of one that misbehaves.
#include <glad/gl.h>
#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "gpu/gpu_solver.hpp"
#include "gpu/solver_switch.hpp"
#include "kit/show.hpp"
#include "trial/gpu_trial.hpp"

namespace sandreel::test {
namespace {

/// Takes the place of an OpenGL function for as long as it lives. `Function` is the address of glad's
/// pointer.
template <auto* Function, typename = std::remove_pointer_t<decltype(Function)>>
class StandInFor;

template <auto* Function, typename Result, typename... Arguments>
class StandInFor<Function, Result (*)(Arguments...)> {
 public:
  explicit StandInFor(std::function<Result(Arguments...)> work) {
    test_device()->call([&] {
      stand_in = std::move(work);
      real = std::exchange(*Function, [](Arguments... arguments) { return stand_in(arguments...); });
    });
  }
  StandInFor(const StandInFor&) = delete;
  StandInFor& operator=(const StandInFor&) = delete;
  ~StandInFor() {
    test_device()->call([] { *Function = real; });
  }

  static inline Result (*real)(Arguments...) = nullptr;

 private:
  static inline std::function<Result(Arguments...)> stand_in;
};

TEST(GpuDriver, OnlyCopiesThatAreMadeForReadingAreRead) {
  using Read = StandInFor<&glGetBufferSubData>;
  std::map<GLint, int> reads_by_usage;
  const Read read([&](GLenum target, GLintptr offset, GLsizeiptr bytes, void* data) {
    GLint usage = 0;
    glGetBufferParameteriv(target, GL_BUFFER_USAGE, &usage);
    ++reads_by_usage[usage];
    Read::real(target, offset, bytes, data);
  });
  Show show(with_particles(500), make_gpu_solver(test_device(), 1));
  EXPECT_GT(show.play(plain(true), 5).particles.size(), 400U);
  EXPECT_FALSE(show.at_rest());
  // Three steps' reports, a snapshot's head and its particles, and the counts that tell of rest.
  EXPECT_THAT(reads_by_usage, testing::ElementsAre(testing::Pair(GL_STREAM_READ, 6)));
}

TEST(GpuDriver, BuffersAreClearedByAKernel) {
  using Clear = StandInFor<&glClearBufferData>;
  int cleared_by_driver = 0;
  const Clear clear([&](GLenum target, GLenum stored, GLenum format, GLenum type, const void* word) {
    cleared_by_driver += *static_cast<const GLuint*>(word) == 0 ? 1 : 0;  // any other is rubbish, for tests
    Clear::real(target, stored, format, type, word);
  });
  const std::vector<int> words = test_device()->call([] {
    Compute compute(test_device()->kernels(), test_device()->usage());
    compute.upload("ones", std::as_bytes(std::span<const int>(std::vector<int>(1001, 1))));
    compute.clear("ones", 0);
    return compute.read_array<int>("ones", 1001);
  });
  EXPECT_THAT(words, testing::Each(0));
  Show(with_particles(500, "pour"), make_gpu_solver(test_device(), 1)).play(plain(true), 2);
  EXPECT_EQ(cleared_by_driver, 0);
}

TEST(GpuDriver, ACountIsTriedWhateverMemoryIsSaidToBeFree) {
  constexpr GLenum kFreeOnNvidia = 0x9049;
  constexpr GLenum kFreeOnAmd = 0x87FB;
  using Get = StandInFor<&glGetIntegerv>;
  const Get get([](GLenum name, GLint* value) {
    name == kFreeOnNvidia || name == kFreeOnAmd ? void(*value = 1) : Get::real(name, value);
  });
  EXPECT_EQ(
      Show(with_particles(2000), make_gpu_solver(test_device(), 1)).play(plain(true), 2).particles.size(),
      2000U);
}

TEST(GpuDriver, WhicheverAllocationFailsTheCpuGoesOnWithTheParticles) {
  using Allocate = StandInFor<&glBufferData>;
  using GetError = StandInFor<&glGetError>;
  int until_failure = -1;
  GLenum error = GL_NO_ERROR;
  const Allocate allocate([&](GLenum target, GLsizeiptr bytes, const void* data, GLenum usage) {
    const bool fails = usage == GL_DYNAMIC_COPY && bytes > 1000 && until_failure-- == 0;
    if (fails) error = GL_OUT_OF_MEMORY;
    Allocate::real(target, fails ? 0 : bytes, fails ? nullptr : data, usage);
  });
  const GetError get_error(
      [&] { return error != GL_NO_ERROR ? std::exchange(error, GL_NO_ERROR) : GetError::real(); });
  for (int failing = 0; failing < 20; ++failing) {
    const auto control = std::make_shared<SolverControl>();
    control->use(test_device());
    Show show(with_particles(500), make_switching_solver(control, 1));
    const std::set<std::uint64_t> before = ids_of(show.play(plain(true), 1));
    test_device()->call([&] { until_failure = failing; });
    show.set(with_particles(2000));
    const Readback after = show.play(plain(true), 3);
    EXPECT_THAT(control->take_lines(), testing::ElementsAre(testing::HasSubstr("run out of memory")))
        << failing;
    EXPECT_EQ(after.stats.solver, SolverKind::kCpu);
    EXPECT_GT(before.size(), 400U);
    EXPECT_TRUE(std::ranges::includes(ids_of(after), before)) << failing;
  }
}

TEST(GpuDriver, StatesThatStillWaitAfterAResetOfferNoBufferToTheNewContext) {
  const auto device = std::make_shared<Device>(test_context().share());
  Show show(with_particles(500), make_gpu_solver(device, 1));
  const Readback state = show.play(plain(true), 1);
  ASSERT_NE(state.handle->on_device(), nullptr);
  device->abandon();
  EXPECT_EQ(state.handle->on_device(), nullptr);
}

TEST(GpuTrial, AGpuOnWhichNoSandLandsIsRefused) {
  const GLuint landing =
      test_device()->call([] { return test_device()->kernels().get("heap/land").program; });
  using Dispatch = StandInFor<&glDispatchComputeIndirect>;
  const Dispatch dispatch([&](GLintptr arguments) {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    if (std::cmp_not_equal(program, landing)) Dispatch::real(arguments);
  });
  EXPECT_THAT(objection_to(test_device(), 1000), testing::Optional(testing::HasSubstr("heaps differ")));
}

TEST(GpuTrial, AGpuThatDrawsNothingIsRefused) {
  using Draw = StandInFor<&glDrawArraysIndirect>;
  const Draw draw([](GLenum /*mode*/, const void* /*arguments*/) {});
  EXPECT_THAT(objection_to(test_device(), 1000), testing::Optional(testing::HasSubstr("pictures differ")));
}

/// A second passes at each reading, but only while one of the solvers is at work.
std::function<double()> clock_that_runs_for(SolverKind solver) {
  return [solver, now = 0.0, seen = std::int64_t{0}]() mutable {
    const std::int64_t dispatches = test_device()->call([] { return test_device()->usage().dispatches; });
    const bool gpu_worked = std::exchange(seen, dispatches) != dispatches;
    return now += gpu_worked == (solver == SolverKind::kGpu) ? 1 : 0;
  };
}

TEST(GpuTrial, ASoundGpuWinsIfTheCpuMissesItsTimeAndLosesIfItIsSlower) {
  const auto never = [] { return false; };
  EXPECT_EQ(objection_to(test_device(), 1000, never, clock_that_runs_for(SolverKind::kCpu)), std::nullopt);
  EXPECT_EQ(objection_to(test_device(), 1000, never, clock_that_runs_for(SolverKind::kGpu)),
            "it is slower than the CPU");
}

}  // namespace
}  // namespace sandreel::test
