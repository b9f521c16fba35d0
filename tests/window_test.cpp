#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

#include "kit/desktop.hpp"
#include "kit/dump.hpp"
#include "kit/media.hpp"
#include "kit/pictures.hpp"
#include "support/text.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

// Places in the window, which fills the screen.
constexpr glm::ivec2 kStiffnessSlider{620, 46};
constexpr glm::ivec2 kSubstepsSlider{620, 100};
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
  static Bright sand(int top = 260) {
    const Size band{Screen::kSize.width, 2 * (360 - top)};
    Bright found = bright_part(Screen::photograph(0, top, band));
    found.centre *= to_float(band.height) / to_float(Screen::kSize.height);
    return found;
  }

  static bool sand_appears() {
    return eventually([] { return sand().share > 0.05F; });
  }

  static double time_shown(const Clip& clip) { return clip.time_of(sand(330).centre.x); }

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
  const auto notice = [] { return bright_part(Screen::photograph(500, 334, {300, 34})).share; };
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
