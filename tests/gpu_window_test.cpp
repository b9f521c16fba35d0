// The GPU solver in the real window.
#include "kit/dump.hpp"
#include "kit/show.hpp"
#include "kit/viewing.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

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
