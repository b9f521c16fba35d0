// The GPU solver in the real window.
#include <csignal>

#include "kit/dump.hpp"
#include "kit/show.hpp"
#include "kit/viewing.hpp"
#include "support/wall_clock.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Words on_fake_gpu(const std::string& also_preloaded = "") {
  return {"LD_PRELOAD=" + also_preloaded + " " SANDREEL_FAKE_GPU,
          "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0"};
}

TEST_F(Viewing, WithNoOptionsTheCpuPlaysAndTheGpuSolverIsNotEvenTried) {
  const Clip clip(folder / "clip.mp4", 2);
  start_with_no_count({clip.path, "--exit-at-end", "--size", "160x120", "--no-panel"}, on_fake_gpu());
  const Outcome outcome = viewer->wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("driver: context\ndriver: swap interval 1\n"));
  EXPECT_EQ(outcome.err.find("driver: context\n"), outcome.err.rfind("driver: context\n"));
  EXPECT_THAT(read_file(folder / "stats"), HasSubstr(R"("renderer": "gl", "solver": "cpu")"));
}

TEST_F(Viewing, ACountThatTheCpuCannotPlayHasTheGpuCheckedAndSwapsStayInStep) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path, "--preset", "sand", "--loop", "--renderer", "cpu", "--threads", "1", "--particles",
         "1500000"},
        on_fake_gpu());
  const std::string opened = "driver: context\ndriver: swap interval 1\n";
  EXPECT_TRUE(eventually([&] { return viewer->err().find(opened) != viewer->err().rfind(opened); }))
      << viewer->err();
  quit();
}

TEST_F(Viewing, ACoveredWindowCallsOpenGlOnlyWhereThereIsAContext) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path, "--preset", "sand", "--particles", "500", "--loop", "--solver", "gpu", "--renderer",
         "cpu", "--dump", "dump"},
        on_fake_gpu(SANDREEL_SLOW_SWAP));
  ASSERT_TRUE(says("driver: first fence"));
  sleep_seconds(2);  // two swaps
  viewer->signal(SIGINT);
  const Outcome outcome = viewer->wait();
  EXPECT_THAT(outcome.err, Not(HasSubstr("no context")));
  EXPECT_THAT(read_file(folder / "stats"), HasSubstr(R"("solver": "gpu")"));
}

TEST_F(Viewing, AfterAResetOfTheGpuThePictureAndTheControlsGoOn) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path, "--preset", "sand", "--particles", "1000", "--loop", "--solver", "gpu"}, on_fake_gpu());
  ASSERT_TRUE(says("driver: first fence"));
  write_file(folder / "reset", "");
  ASSERT_TRUE(says("the GPU was reset"));
  ASSERT_TRUE(sand_appears());
  const double reset_at = time_shown(clip);
  EXPECT_TRUE(eventually([&] { return std::abs(time_shown(clip) - reset_at) > 1; }));
  EXPECT_TRUE(timeline_shows());
  quit();
}

TEST_F(Viewing, ThePanelSwitchesToTheGpuInMidPlayAndTheParticlesAreKept) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path, "--preset", "sand", "--loop", "--renderer", "gl", "--particles", "1000", "--dump",
         folder / "dump"});
  ASSERT_TRUE(sand_appears());
  drag(kViewsTab);
  choose(kSolverChoice, 2);
  EXPECT_TRUE(eventually([&] { return copied_call().find("--solver gpu") != std::string::npos; }));
  const double switched_at = time_shown(clip);
  EXPECT_TRUE(eventually([&] { return std::abs(time_shown(clip) - switched_at) > 1.5; }));
  press("alt+F4");  // SDL alone would not quit, as the solver has a window too
  expect_clean_exit();
  EXPECT_THAT(read_file(folder / "stats"), HasSubstr(R"("solver": "gpu")"));
  const std::vector<Readback> dump = parse_dump(read_file(folder / "dump"));
  const std::set<std::uint64_t> first = ids_of(dump.front());
  EXPECT_GT(mean_of(dump.back(), [&](const Particle& one) { return first.contains(one.id) ? 1 : 0; }), 0.9);
}

TEST_F(Viewing, AShaderThatIsRefusedCostsOneLineAndTheSoundGoesOn) {
  const Clip clip(folder / "clip.mp4", 2);
  const Process speaker = SoundServer::record();
  start({clip.path, "--solver", "gpu", "--exit-at-end"},
        {"MESA_GL_VERSION_OVERRIDE=4.3", "MESA_GLSL_VERSION_OVERRIDE=330"});
  const Outcome outcome = viewer->wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err,
              testing::MatchesRegex("sandreel: chose[^\n]*\n([^\n]*keep up[^\n]*\n)?"
                                    "sandreel: simulating on the CPU instead: [^\n]*shader[^\n]*\n"
                                    "([^\n]*keep up[^\n]*\n)?"));
  EXPECT_EQ(onsets(speaker.out()).size(), 2U);
  EXPECT_THAT(read_file(folder / "stats"), HasSubstr(R"("solver": "cpu")"));
}

}  // namespace
}  // namespace sandreel::test
