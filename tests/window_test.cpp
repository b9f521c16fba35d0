#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

#include "kit/desktop.hpp"
#include "kit/dump.hpp"
#include "kit/media.hpp"
#include "kit/pictures.hpp"
#include "kit/show.hpp"
#include "support/text.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

// Places in the window, which fills the screen.
constexpr glm::ivec2 kStiffnessSlider{620, 73};
constexpr glm::ivec2 kSubstepsSlider{620, 127};
constexpr glm::ivec2 kSimulationChoice{700, 46};
constexpr int kSliderWidth = 168;
constexpr glm::ivec2 kPlayButton{26, 581};
constexpr glm::ivec2 kMiddleOfTrack{340, 581};

/// The real program in a real window, driven from outside.
class Viewing : public testing::Test {
 protected:
  void start(const Words& arguments, const Words& environment = {}) {
    viewer.emplace(
        Words{"env"} + environment +
        Words{SANDREEL_PROGRAM, "--particles", "4000", "--fullscreen", "--stats", folder / "stats"} +
        arguments);
  }

  static void xdotool(const Words& words) { output_of(Words{"xdotool"} + words); }
  static void press(const std::string& key) { xdotool({"key", key}); }

  static void drag(glm::ivec2 from, int across = 0) {
    const std::string y = std::to_string(from.y);
    xdotool({"mousemove", std::to_string(from.x), y, "sleep", "0.2", "mousedown", "1", "sleep", "0.2",
             "mousemove", std::to_string(from.x + across), y, "sleep", "0.2", "mouseup", "1", "sleep",
             "0.2"});
  }

  /// The sand in the band that the clip's disc runs along, below the panel and above the timeline.
  static Bright sand(int top = 260, int bottom = 460) {
    const Size band{Screen::kSize.width, bottom - top};
    Bright found = bright_part(Screen::photograph(0, top, band));
    found.centre *= to_float(band.height) / to_float(Screen::kSize.height);
    return found;
  }

  static bool sand_appears() {
    return eventually([] { return sand().share > 0.05F; });
  }

  static double time_shown(const Clip& clip) { return clip.time_of(sand(390, 430).centre.x); }

  static bool timeline_shows() { return bright_part(Screen::photograph(0, 565, {800, 30})).share > 0.01F; }

  void expect_clean_exit() {
    const Outcome outcome = viewer->wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }

  [[nodiscard]] double statistic(const std::string& name) const {
    const std::string json = read_file(folder / "stats");
    return std::stod(json.substr(json.find('"' + name + "\": ") + name.size() + 4));
  }

  Screen screen;
  SoundServer sound;
  Folder folder;
  std::optional<Process> viewer;
};

TEST_F(Viewing, PlaysToTheEndWithSoundAndDumpsWhatWasOnScreen) {
  const Clip clip(folder / "clip.mp4", 3);
  const Process speaker = SoundServer::record();
  start({clip.path, "--exit-at-end", "--dump", folder / "dump"});
  expect_clean_exit();
  EXPECT_EQ(onsets(speaker.out()).size(), 3U);
  const std::vector<Snapshot> dump = parse_dump(read_file(folder / "dump"));
  ASSERT_EQ(dump.size(), 90U);
  std::vector<double> errors;
  for (std::size_t frame = 0; frame < dump.size(); ++frame) {
    errors.push_back(std::abs(clip.time_of(centre_of(dump[frame]).x) - static_cast<double>(frame) / 30));
  }
  std::ranges::sort(errors);
  EXPECT_LT(errors[45], 0.025);
  EXPECT_EQ(statistic("frames"), 90);
  EXPECT_NEAR(statistic("mean_particles"), 4000 * 3.14159 * Clip::kRadius * Clip::kRadius / kAspect, 8);
  EXPECT_THAT(read_file(folder / "stats"), HasSubstr(R"("renderer": "cpu")"));
}

TEST_F(Viewing, KeysPauseSeekHideThePanelAndQuit) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path, "--renderer", "gl"});
  ASSERT_TRUE(sand_appears());
  ASSERT_TRUE(eventually([&] { return time_shown(clip) > 1; }));
  press("space");
  sleep_seconds(0.5);
  const double paused_at = time_shown(clip);
  sleep_seconds(1);
  EXPECT_NEAR(time_shown(clip), paused_at, 0.15);
  for (const auto& [key, offset] : {std::pair{"Right", 5}, {"Right", 10}, {"Left", 5}}) {
    press(key);
    const double expected = paused_at + offset;
    EXPECT_TRUE(eventually([&] { return std::abs(time_shown(clip) - expected) < 0.3; })) << offset;
  }
  EXPECT_TRUE(timeline_shows());
  press("Tab");
  EXPECT_TRUE(eventually([] { return !timeline_shows(); }));
  press("space");
  EXPECT_TRUE(eventually([&] { return time_shown(clip) > paused_at + 6; }));
  press("q");
  expect_clean_exit();
  EXPECT_THAT(read_file(folder / "stats"), HasSubstr(R"("renderer": "gl")"));
}

TEST_F(Viewing, TheMouseWorksTheTimeline) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path});
  ASSERT_TRUE(sand_appears());
  drag(kPlayButton);
  drag(kMiddleOfTrack - glm::ivec2(150, 0), 150);
  EXPECT_TRUE(eventually([&] { return std::abs(time_shown(clip) - 10) < 1; })) << time_shown(clip);
  const double sought = time_shown(clip);
  sleep_seconds(1);
  EXPECT_NEAR(time_shown(clip), sought, 0.3);
  // A click may be over before a picture is drawn.
  xdotool({"mousemove", std::to_string(kPlayButton.x), std::to_string(kPlayButton.y), "click", "1"});
  EXPECT_TRUE(eventually([&] { return time_shown(clip) > sought + 1; }));
}

TEST_F(Viewing, SlidersChangeThePhysicsAndALimitIsShown) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path, "--loop"});
  ASSERT_TRUE(sand_appears());
  const auto notice = [] { return bright_part(Screen::photograph(500, 361, {300, 34})).share; };
  press("space");
  drag(kStiffnessSlider + glm::ivec2(40, 0), kSliderWidth);
  EXPECT_TRUE(eventually([&] { return viewer->err().find("stiffness is limited") != std::string::npos; }));
  EXPECT_TRUE(eventually([&] { return notice() > 0.03F; }));
  drag(kSubstepsSlider + glm::ivec2(40, 0), kSliderWidth);
  EXPECT_TRUE(eventually([&] { return notice() < 0.01F; }));
  press("space");
  sleep_seconds(2);
  press("q");
  expect_clean_exit();
  EXPECT_GT(statistic("mean_substeps"), 35);
}

TEST_F(Viewing, SwitchingToBoidsAndBackKeepsTheParticlesAndTheSound) {
  const Clip clip(folder / "clip.mp4", 7);
  const Process speaker = SoundServer::record();
  start({clip.path, "--exit-at-end", "--dump", folder / "dump"});
  ASSERT_TRUE(sand_appears());
  for (const int row : {2, 1}) {
    drag(kSimulationChoice);
    drag(kSimulationChoice + glm::ivec2(0, 5 + 20 * row));
  }
  expect_clean_exit();
  const std::vector<double> beeps = onsets(speaker.out());
  ASSERT_EQ(beeps.size(), 7U);
  for (std::size_t k = 1; k < beeps.size(); ++k) EXPECT_NEAR(beeps[k] - beeps[k - 1], 1, 0.02);
  // The flock takes 2 steps where the sand takes 20.
  EXPECT_THAT(statistic("mean_substeps"), testing::AllOf(testing::Gt(8), testing::Lt(19)));
  const std::vector<Snapshot> dump = parse_dump(read_file(folder / "dump"));
  const std::set<std::uint64_t> first = ids_of(dump.front());
  EXPECT_GT(mean_of(dump.back(), [&](const Particle& one) { return first.contains(one.id) ? 1 : 0; }), 0.9);
}

TEST_F(Viewing, TheLookaheadHoldsFromTheStartAndAfterASeek) {
  const Clip clip(folder / "clip.mp4", 8);
  start({clip.path, "--exit-at-end", "--dump", folder / "dump", "--set", "lookahead=0.5"});
  ASSERT_TRUE(eventually([&] { return sand().share > 0.05F && time_shown(clip) > 1.2; }));
  press("Right");
  expect_clean_exit();
  const std::vector<Snapshot> dump = parse_dump(read_file(folder / "dump"));
  ASSERT_LT(dump.size(), 100U);
  const auto shown_in = [&](std::size_t frame) { return clip.time_of(centre_of(dump.at(frame)).x); };
  EXPECT_NEAR(shown_in(12), 12 / 30.0 + 0.47, 0.08);
  EXPECT_NEAR(shown_in(dump.size() - 24), 8 - 24 / 30.0 + 0.47, 0.08);
}

TEST_F(Viewing, WhenItCannotKeepUpTheSoundGoesOnAndItSaysSo) {
  const Clip clip(folder / "clip.mp4", 4);
  const Process speaker = SoundServer::record();
  start({clip.path, "--exit-at-end", "--particles", "150000", "--set", "substeps=100", "--set", "invert=true",
         "--threads", "1"});
  expect_clean_exit();
  EXPECT_THAT(viewer->err(), HasSubstr("keep up"));
  const std::vector<double> beeps = onsets(speaker.out());
  ASSERT_EQ(beeps.size(), 4U);
  EXPECT_NEAR(beeps.back() - beeps.front(), 3, 0.1);
  EXPECT_GT(statistic("late_frames"), 0);
  EXPECT_LT(statistic("mean_substeps"), 100);
}

TEST_F(Viewing, AnEnormousStepDoesNotHoldUpQuitting) {
  const Clip clip(folder / "clip.mp4", 1);
  start({clip.path, "--particles", "2000000", "--set", "substeps=200", "--set", "invert=true"});
  ASSERT_TRUE(eventually(timeline_shows));
  sleep_seconds(1);
  press("q");
  expect_clean_exit();
  EXPECT_EQ(statistic("frames"), 0);
}

TEST_F(Viewing, WithNoSoundDeviceItPlaysSilentlyAndSaysSo) {
  const Clip clip(folder / "clip.mp4", 1);
  start({clip.path, "--exit-at-end"}, {"PULSE_SERVER=unix:" + folder / "none", "ALSA_CONFIG_PATH=/dev/null"});
  expect_clean_exit();
  EXPECT_THAT(viewer->err(), testing::StartsWith("sandreel: no sound device"));
  EXPECT_EQ(statistic("frames"), 30);
}

TEST_F(Viewing, WithNoFileItPlaysTheDemoUntilCtrlC) {
  const Process speaker = SoundServer::record();
  start({});
  EXPECT_TRUE(eventually([&] { return !onsets(speaker.out()).empty(); }));
  EXPECT_TRUE(eventually([] { return bright_part(Screen::photograph(0, 440, {800, 110})).share > 0.1F; }));
  viewer->signal(SIGINT);
  expect_clean_exit();
  EXPECT_GT(statistic("frames"), 0);
}

TEST(NoDisplay, PointsToRender) {
  const Outcome outcome =
      run({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "XDG_RUNTIME_DIR", SANDREEL_PROGRAM});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("sandreel render"));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

}  // namespace
}  // namespace sandreel::test
