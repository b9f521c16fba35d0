#include <algorithm>
#include <csignal>
#include <filesystem>
#include <numbers>

#include "kit/dump.hpp"
#include "kit/matchers.hpp"
#include "kit/show.hpp"
#include "kit/viewing.hpp"
#include "platform/files.hpp"
#include "store/presets.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;
using InRealTime = Viewing;  // these have the machine to themselves

std::vector<Readback> held_in(std::vector<Readback> dump) {
  for (Readback& frame : dump)
    std::erase_if(frame.particles, [](const Particle& grain) { return grain.layer != Layer::kHeld; });
  return dump;
}

TEST_F(InRealTime, PlaysToTheEndWithSoundAndDumpsWhatWasOnScreen) {
  const Clip clip(folder / "clip.mp4", 3);
  const Process speaker = SoundServer::record();
  start({clip.path, "--set", "floor=false", "--exit-at-end", "--dump", folder / "dump"});
  expect_clean_exit();
  EXPECT_EQ(onsets(speaker.out()).size(), 3U);
  const std::vector<Readback> dump = held_in(parse_dump(read_file(folder / "dump")));
  ASSERT_EQ(dump.size(), 90U);
  std::vector<double> errors;
  errors.reserve(dump.size());
  for (std::size_t frame = 0; frame < dump.size(); ++frame) {
    errors.push_back(std::abs(clip.time_of(centre_of(dump[frame]).x) - static_cast<double>(frame) / 30));
  }
  std::ranges::sort(errors);
  EXPECT_LT(errors[45], 0.025);
  EXPECT_EQ(statistic("frames"), 90);
  const double in_disc = 4000 * std::numbers::pi * Clip::kRadius * Clip::kRadius / kAspect;
  EXPECT_NEAR(count_of(dump.back().particles), in_disc, 0.1 * in_disc);
  EXPECT_NEAR(statistic("mean_particles"), 1.1 * in_disc, 0.15 * in_disc) << "with the loose ones";
  EXPECT_THAT(read_file(folder / "stats"), HasSubstr(R"("renderer": "cpu")"));
}

TEST_F(Viewing, KeysPauseSeekHideThePanelAndQuit) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path, "--renderer", "gl", "--set", "floor=false"});  // dunes would pass for the timeline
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
  press("Tab");
  EXPECT_TRUE(eventually(timeline_shows));
  press("space");
  EXPECT_TRUE(eventually([&] { return time_shown(clip) > paused_at + 6; }));
  quit();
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
  const auto notice = [] { return bright_part(Screen::photograph(1020, 575, {80, 20})).fraction; };
  press("space");
  drag(kStiffnessSlider, kHalfASlider);
  EXPECT_TRUE(says("stiffness is limited"));
  EXPECT_TRUE(eventually([&] { return notice() > 0.012F; }));
  drag(kSubstepsSlider, kHalfASlider);
  EXPECT_TRUE(eventually([&] { return notice() < 0.002F; }));
  press("space");
  sleep_seconds(2);
  quit();
  EXPECT_GT(statistic("mean_substeps"), 35);
}

TEST_F(Viewing, ASliderOpensTheLoupeWhichIsDraggedPinnedAndInNoFile) {
  ffmpeg(
      {"-f", "lavfi", "-i", "color=black:s=160x120:d=60,drawbox=y=100:c=white:t=fill", folder / "bar.mp4"});
  start({"bar.mp4", "--preset", "lab", "--particles", "1000", "--set", "background=#000000"});
  // The sand lies below this part of the picture, and the lens reaches into it.
  constexpr Size kAbove{800, 420};
  const auto lens = [&] { return bright_part(Screen::photograph(0, 0, kAbove)); };
  ASSERT_TRUE(eventually([] { return sand(500, 600).fraction > 0.02F; }));
  press("space");
  EXPECT_EQ(lens().fraction, 0);
  drag(kStiffnessSlider);
  ASSERT_TRUE(eventually([&] { return lens().fraction > 0.001F; }));
  press("v");
  const int across = round_to_int(lens().centre.x * kAbove.height);
  drag({across, 400}, across < 400 ? 60 : -60);
  EXPECT_TRUE(eventually([&] { return std::abs(lens().centre.x * kAbove.height - to_float(across)) > 30; }));

  point_at(kPlayButton);  // a recording of the whole window shows the pointer
  xdotool({"key", "--delay", "200", "s", "shift+s", "shift+r", "sleep", "0.5", "key", "r"});
  EXPECT_GT(lens().fraction, 0.001F);
  quit();
  const Words files = made(".png") + made(".mp4");
  ASSERT_EQ(files.size(), 3U);
  for (const std::string& path : files) {
    const Size size{std::stoi(probe(path, "v:0", "width")), std::stoi(probe(path, "v:0", "height"))};
    const GreyPicture picture = frames_in(path, size).back();
    for (int y = 200; y < kAbove.height; ++y)
      ASSERT_LT(*std::max_element(picture.row(y), picture.row(y) + kAbove.width), 60) << path << " " << y;
  }
}

TEST_F(InRealTime, SwitchingToBoidsAndBackKeepsTheParticlesAndTheSound) {
  const Clip clip(folder / "clip.mp4", 7);
  const Process speaker = SoundServer::record();
  start(
      {clip.path, "--preset", "sand", "--exit-at-end", "--dump", folder / "dump"});  // which keeps its grains
  ASSERT_TRUE(sand_appears());
  for (const int row : {1, 0}) {
    choose(kSimulationChoice, row);
    sleep_seconds(0.5);
  }
  expect_clean_exit();
  const std::vector<double> beeps = onsets(speaker.out());
  ASSERT_EQ(beeps.size(), 7U);
  for (std::size_t k = 1; k < beeps.size(); ++k) EXPECT_NEAR(beeps[k] - beeps[k - 1], 1, 0.02);
  // The flock takes 2 steps where the sand takes 20.
  EXPECT_THAT(statistic("mean_substeps"), testing::AllOf(testing::Gt(8), testing::Lt(19)));
  const std::vector<Readback> dump = parse_dump(read_file(folder / "dump"));
  const std::set<std::uint64_t> first = ids_of(dump.front());
  EXPECT_GT(mean_of(dump.back(), [&](const Particle& one) { return first.contains(one.id) ? 1 : 0; }), 0.9);
}

TEST_F(InRealTime, TheLookaheadHoldsFromTheStartAndAfterASeek) {
  const Clip clip(folder / "clip.mp4", 8);
  start(
      {clip.path, "--exit-at-end", "--preset", "sand", "--dump", folder / "dump", "--set", "lookahead=0.5"});
  ASSERT_TRUE(eventually([&] { return sand().fraction > 0.05F && time_shown(clip) > 1.2; }));
  press("Right");
  expect_clean_exit();
  const std::vector<Readback> dump = parse_dump(read_file(folder / "dump"));
  ASSERT_LT(dump.size(), 100U);
  const auto shown_in = [&](std::size_t frame) { return clip.time_of(centre_of(dump.at(frame)).x); };
  EXPECT_NEAR(shown_in(12), 12 / 30.0 + 0.47, 0.08);
  EXPECT_NEAR(shown_in(dump.size() - 24), 8 - 24 / 30.0 + 0.47, 0.08);
}

TEST_F(InRealTime, WhenItCannotKeepUpTheSoundGoesOnAndItSaysSo) {
  const Clip clip(folder / "clip.mp4", 4);
  const Process speaker = SoundServer::record();
  // That is 900 million grain-steps a second, many times what any one core can do.
  start({clip.path, "--exit-at-end", "--particles", "150000", "--set", "substeps=200", "--set", "invert=true",
         "--threads", "1"});
  expect_clean_exit();
  EXPECT_THAT(viewer->err(), HasSubstr("keep up"));
  const std::vector<double> beeps = onsets(speaker.out());
  ASSERT_EQ(beeps.size(), 4U);
  EXPECT_NEAR(beeps.back() - beeps.front(), 3, 0.1);
  EXPECT_GT(statistic("late_frames"), 0);
  EXPECT_LT(statistic("mean_substeps"), 200);
}

TEST_F(InRealTime, AnEnormousStepDoesNotHoldUpQuitting) {
  const Clip clip(folder / "clip.mp4", 1);
  start({clip.path, "--particles", "2000000", "--set", "substeps=200", "--set", "invert=true"});
  ASSERT_TRUE(eventually(timeline_shows));
  sleep_seconds(1);
  EXPECT_EQ(quit_in_time().status, 0);
  EXPECT_THAT(read_file(folder / "stats"), HasSubstr("frames"));
}

TEST_F(Viewing, WithNoSoundDeviceItPlaysSilentlyAndSaysSo) {
  const Clip clip(folder / "clip.mp4", 1);
  start({clip.path, "--exit-at-end"}, {"PULSE_SERVER=unix:" + folder / "none", "ALSA_CONFIG_PATH=/dev/null"});
  expect_clean_exit();
  EXPECT_THAT(viewer->err(), HasSubstr("\nsandreel: no sound device"));
  EXPECT_EQ(statistic("frames"), 30);
}

TEST_F(Viewing, WithNoFileItPlaysTheDemoUntilCtrlC) {
  const Process speaker = SoundServer::record();
  start({});
  EXPECT_TRUE(eventually([&] { return !onsets(speaker.out()).empty(); }));
  EXPECT_TRUE(eventually([] { return bright_part(Screen::photograph(0, 440, {800, 110})).fraction > 0.1F; }));
  viewer->signal(SIGINT);
  expect_clean_exit();
  EXPECT_GT(statistic("frames"), 0);
}

TEST_F(Viewing, AKeyLetsTheSandFallToTheBottomOfTheWindowAndTakesHoldAgain) {
  const Clip clip(folder / "clip.mp4", 20);
  // The picture is 500x375, in the middle of the window.
  start({clip.path, "--size", "500x640", "--no-panel", "--set", "dune_height=0.04"});
  const auto sand_in = [](int top, int bottom) {
    return bright_part(Screen::photograph(0, top, {1110, bottom - top})).fraction;
  };
  ASSERT_TRUE(eventually([&] { return sand_in(320, 400) > 0.04F; }));
  press("space");
  press("g");
  EXPECT_TRUE(eventually([&] { return sand_in(0, 560) == 0 && sand_in(630, 640) > 0.1F; }));
  EXPECT_THAT(copied_call(), testing::HasSubstr("--preset pour --set hold=0 "));
  press("g");
  EXPECT_TRUE(eventually([&] { return sand_in(320, 400) > 0.04F; }));
  quit();
}

TEST_F(Viewing, EachNewFileGetsItsOwnPresetAndASwatchPicksAColour) {
  const Clip clip(folder / "clip.mp4", 20);
  ffmpeg({"-f", "lavfi", "-i", "mandelbrot=s=320x240,format=gray", "-frames:v", "1", folder / "tones.png"});
  start({clip.path});
  ASSERT_TRUE(says("chose the preset pour"));
  ASSERT_TRUE(sand_appears());
  open(folder / "tones.png");
  ASSERT_TRUE(says("chose the preset lightbox"));
  point_at(kBackgroundSwatch);
  xdotool({"click", "--repeat", "2", "5", "sleep", "0.3"});  // scrolls down to it
  drag(kBackgroundSwatch);
  drag(kBackgroundSwatch + glm::ivec2(-60, -150));
  drag({400, 620});
  EXPECT_THAT(copied_call(), has_match("--preset lightbox .*background=#[0-9a-f]{6}"));
  quit();
}

TEST_F(Viewing, WithNoPresetAndNoCountTheCountIsFoundAndAnExportsFollowsItsSize) {
  const Clip clip(folder / "clip.mp4", 20);
  // No machine can play so many substeps.
  start_with_no_count(
      {clip.path, "--set", "substeps=200", "--set", "invert=true", "--threads", "1", "--size", "400x300"});
  ASSERT_TRUE(eventually([] { return sand(0, 300).fraction > 0.05F; }));
  EXPECT_TRUE(eventually([&] {
    xdotool({"key", "s", "sleep", "0.5"});
    return std::ranges::any_of(made(".png"), [&](const std::string& path) {
      const bool saved = viewer->err().find(whole_path(path).string()) != std::string::npos;
      return saved && open_preset(path).particles < load_preset("pour").particles;
    });
  }));
  EXPECT_THAT(copied_call(), HasSubstr("--set particles=60000"));
  quit();
}

TEST_F(Viewing, FramesAreSteppedAndTheMarkedRangeLoops) {
  const Clip clip(folder / "clip.mp4", 4);
  start({clip.path, "--preset", "sand"});  // a pour does not show the time to a frame
  ASSERT_TRUE(sand_appears());
  xdotool({"key", "space", "Left"});
  ASSERT_TRUE(shows_time(clip, 0, 0.03));
  xdotool({"key", "--delay", "100", "--repeat", "10", "period"});
  xdotool({"key", "--delay", "100", "comma", "l"});
  EXPECT_THAT(copied_call(), HasSubstr("--start 0.3"));
  EXPECT_TRUE(shows_time(clip, 0.3, 0.03));
  press("space");
  ASSERT_TRUE(eventually([&] { return time_shown(clip) > 1; }));
  press("l");
  sleep_seconds(3);
  EXPECT_THAT(time_shown(clip), testing::AllOf(testing::Gt(0.25), testing::Lt(2)));
  press("l");
  EXPECT_TRUE(shows_time(clip, 4));
}

TEST_F(Viewing, InFullscreenTheControlsFadeAndEscapeNeverQuits) {
  const Clip clip(folder / "clip.mp4", 4);
  start({clip.path, "--loop", "--set", "floor=false"});
  ASSERT_TRUE(sand_appears());
  xdotool({"mousemove", "400", "100", "click", "--repeat", "2", "--delay", "60", "1"});
  EXPECT_TRUE(eventually([] { return !timeline_shows(); }));
  point_at({420, 100});
  EXPECT_TRUE(eventually(timeline_shows));
  const auto panel_shows = [] {
    return bright_part(Screen::photograph(810, 110, {280, 180})).fraction > 0.02F;
  };
  EXPECT_FALSE(panel_shows());
  point_at({1105, 400});
  EXPECT_TRUE(eventually(panel_shows));
  point_at({420, 100});
  xdotool({"key", "Escape", "Escape", "sleep", "3.2"});
  EXPECT_TRUE(timeline_shows());
  quit();
}

TEST_F(Viewing, OpeningABadFileShowsAMessageAndAGoodOneTakesOver) {
  const Clip clip(folder / "clip.mp4", 4);
  ffmpeg({"-i", clip.path, "-vf", "negate", "-frames:v", "1", folder / "white.png"});
  write_file(folder / "empty.mp4", "");
  start({clip.path, "--loop", "--dump", "dump"});
  ASSERT_TRUE(sand_appears());
  open(folder / "empty.mp4");
  EXPECT_TRUE(says("empty.mp4: the file is empty"));
  EXPECT_TRUE(eventually([] { return sand(565, 595).fraction > 0.01F; })) << "the message";
  EXPECT_TRUE(shows_time(clip, 3));
  // Part of a name will do, and new letters in the list make the controls' font be built again.
  write_file(folder / "Видео 東方.txt", "");
  open(folder / "WHI");
  EXPECT_TRUE(eventually(timeline_shows));
  EXPECT_TRUE(eventually([] { return sand(0, 200).fraction > 0.6F; }));
  EXPECT_THAT(window_name(), HasSubstr("white.png"));
  sleep_seconds(1);
  quit();
  EXPECT_THAT(read_file(screen.config("settings.toml")), has_match("white.png.*clip.mp4"));
  const std::vector<Readback> dump = parse_dump(read_file(folder / "dump"));
  EXPECT_LE(*ids_of(dump.back()).begin(), *ids_of(dump.front()).rbegin()) << "the sand flows on";
}

TEST_F(Viewing, AVideoOrAPresetThatIsDroppedOnItIsOpened) {
  const std::string name = kOnWindows ? "it's 100% #1.MP4" : "it's 100% 12:30.MP4";
  const Clip clip(folder / ("東方 " + name), 4);
  write_file(folder / "cold.toml", "particles = 4000\npalette = \"frost\"");
  start({});
  ASSERT_TRUE(eventually(timeline_shows));
  drop(folder / "missing.mp4");
  EXPECT_TRUE(says("missing.mp4: No such file"));
  drop(clip.path);
  EXPECT_TRUE(eventually([&] { return window_name().find(name) != std::string::npos; }));
  EXPECT_TRUE(shows_time(clip, 1.5));
  drop(folder / "cold.toml");
  EXPECT_THAT(copied_call(), testing::AllOf(HasSubstr("palette=frost"), HasSubstr("東方")));
}

TEST_F(Viewing, AZoomedPictureIsPannedWithCtrlAndDrag) {
  const Clip clip(folder / "clip.mp4", 4);
  ffmpeg({"-ss", "2", "-i", clip.path, "-frames:v", "1", folder / "still.png"});
  start({"still.png"});
  ASSERT_TRUE(sand_appears());
  sleep_seconds(1);
  const float before = sand().fraction;
  xdotool({"mousemove", "400", "360", "click", "--repeat", "2", "--delay", "10", "4"});
  ASSERT_TRUE(eventually([&] { return sand().fraction > 1.5F * before; }));
  const float middle = sand().centre.x;
  // The whole gesture is over before the program sees any of it.
  viewer->signal(SIGSTOP);
  xdotool({"keydown", "ctrl"});
  drag({100, 100}, 120);
  xdotool({"keyup", "ctrl"});
  viewer->signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return std::abs(sand().centre.x - middle - 120.F / 600) < 0.02F; }));
}

TEST_F(Viewing, ValuesAreTypedResetUndoneAndSavedAsAPresetThatIsWatched) {
  start({});
  ASSERT_TRUE(eventually(timeline_shows));
  drag(kDampingValue);
  enter("1,5");
  EXPECT_TRUE(says("decimal comma"));
  drag(kDampingValue);
  enter("123");
  EXPECT_THAT(copied_call(), HasSubstr("--preset pour --set damping=123 --set particles=4000"));
  drag(kDampingReset);
  EXPECT_TRUE(eventually([&] { return copied_call().find("damping") == std::string::npos; }));
  press("ctrl+z");
  drag(kSaveButton);
  if (kOnWindows) {  // its own dialog asks
    xdotool({"sleep", "2", "key", "Home", "shift+End"});
  } else {
    enter("sand");
  }
  enter("mine");
  ASSERT_TRUE(says("saved the preset"));
  EXPECT_THAT(run_sandreel({"params", "--preset", "mine"}).out, HasSubstr("\ndamping = 123\n"));
  write_file(screen.config("presets/mine.toml"), "particles = 2000\ngravity = 7\n");
  EXPECT_TRUE(eventually([&] { return copied_call().ends_with("--set gravity=7 --set particles=2000"); }));
  write_file(screen.config("presets/mine.toml"), "gravty = 8\n");
  EXPECT_TRUE(says("mine.toml:1: there is no parameter 'gravty'"));
}

class ViewingWhite : public Viewing {
 protected:
  void SetUp() override {
    ffmpeg({"-f", "lavfi", "-i", "color=white:s=160x120:d=60", folder / "white.mp4"});
    start({"white.mp4", "--set", "fines=false"});
    ASSERT_TRUE(eventually([] { return sand(0, 600).fraction > 0.93F; }));
  }

  static GreyPicture patch(glm::ivec2 middle) {
    return Screen::photograph(middle.x - 15, middle.y - 15, {30, 30});
  }
  static float fraction_at(glm::ivec2 middle) { return bright_part(patch(middle)).fraction; }

  [[nodiscard]] double fraction_of_a_core() const {
    sleep_seconds(1.2);
    const double before = viewer->cpu_seconds();
    sleep_seconds(1);
    return viewer->cpu_seconds() - before;
  }
};

TEST_F(ViewingWhite, TheMousePloughsAPausedPictureWhichHealsUnlessItIsFrozen) {
  xdotool({"key", "space", "mousemove", "400", "300", "mousedown", "1"});
  EXPECT_TRUE(eventually([] { return fraction_at({400, 300}) < 0.1F; }));
  xdotool({"key", "z", "mouseup", "1", "sleep", "0.5"});
  const GreyPicture frozen = patch({440, 300});
  sleep_seconds(1);
  EXPECT_TRUE(patch({440, 300}).pixels == frozen.pixels);
  EXPECT_LT(fraction_at({400, 300}), 0.1F);
  press("n");
  EXPECT_TRUE(eventually([&] { return patch({440, 300}).pixels != frozen.pixels; }));
  press("z");
  EXPECT_TRUE(eventually([] { return fraction_at({400, 300}) > 0.8F; }));
}

TEST_F(ViewingWhite, TheWheelZoomsDownToSingleGrains) {
  const auto grains_in_a_row = [] {
    const GreyPicture row = Screen::photograph(0, 300, {800, 1});
    int edges = 0;
    for (int x = 1; x < 800; ++x) edges += row.pixels[x] > row.pixels[x - 1] + 25 ? 1 : 0;
    return edges;
  };
  EXPECT_TRUE(eventually([&] { return grains_in_a_row() > 30; }));
  xdotool({"mousemove", "400", "300", "click", "--repeat", "14", "--delay", "10", "4"});
  EXPECT_TRUE(eventually([&] { return grains_in_a_row() < 8 && sand(0, 600).fraction > 0.5F; }));
  press("Home");
  EXPECT_TRUE(eventually([&] { return grains_in_a_row() > 30; }));
}

TEST_F(ViewingWhite, FrozenOrHiddenItSleepsAndThenPlaysOn) {
  const double playing = fraction_of_a_core();
  press("z");
  EXPECT_LT(fraction_of_a_core(), playing / 8);
  press("space");
  const std::string window = output_of({"xdotool", "getactivewindow"});
  xdotool({"windowminimize", window});
  EXPECT_LT(fraction_of_a_core(), playing / 8);
  xdotool({"windowactivate", window});
  EXPECT_GT(fraction_of_a_core(), playing / 2);
  EXPECT_GT(fraction_at({400, 300}), 0.8F);
}

TEST_F(Viewing, ViewsAndPlotsAppearWhenAskedFor) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path, "--set", "floor=false"});
  ASSERT_TRUE(sand_appears());
  const auto lit = [](int left, int top, Size size) {
    return bright_part(Screen::photograph(left, top, size)).fraction;
  };
  drag(kPlotsTab);
  EXPECT_TRUE(eventually([&] { return lit(1060, 126, {36, 28}) > 0.01F; })) << "the curve of the match";
  drag(kViewsTab);
  EXPECT_LT(lit(560, 470, {220, 110}), 0.02F);
  choose(kCompareChoice, 1);
  EXPECT_TRUE(eventually([&] { return lit(560, 470, {220, 110}) > 0.05F; })) << "the inset";
  EXPECT_LT(lit(0, 200, {120, 60}), 0.001F);
  drag(kContoursSwitch);
  EXPECT_TRUE(eventually([&] { return lit(0, 200, {120, 60}) > 0.005F; }));
  EXPECT_GT(lit(650, 10, {140, 24}), 0.02F) << "the label of a view";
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
