// Cues, takes, controllers, titles and the timeline in the real window.
#include <algorithm>
#include <cmath>
#include <csignal>
#include <filesystem>

#include "document/session.hpp"
#include "kit/controllers.hpp"
#include "kit/music.hpp"
#include "kit/viewing.hpp"
#include "params/show.hpp"
#include "store/presets.hpp"

namespace sandreel::test {
namespace {

TEST_F(Viewing, ACueIsAddedChangedDraggedDeletedAndBroughtBack) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path});
  ASSERT_TRUE(sand_appears());
  press("space");
  drag(kMiddleOfTrack);
  ASSERT_TRUE(shows_time(clip, 10, 1));
  const auto cues = [&] { return copied_show().cues; };
  press("c");
  press("g");
  const Cues added = cues();
  ASSERT_EQ(added.list().size(), 1U);
  EXPECT_NEAR(added.list()[0].at, 10, 1);
  EXPECT_EQ(added.list()[0].values, (std::map<int, ParamValue>{{row_of(find_param("hold")), 0.0}}));
  const glm::ivec2 cue = kMiddleOfTrack - glm::ivec2(0, 10);
  drag(cue, -142);
  EXPECT_TRUE(eventually([&] { return cues().between(4, 6).size() == 1; }));
  drag(cue - glm::ivec2(142, 0));
  sleep_seconds(0.3);
  drag(cue - glm::ivec2(142, 35));
  EXPECT_TRUE(eventually([&] { return cues().empty(); }));
  press("ctrl+z");
  press("ctrl+z");
  EXPECT_TRUE(eventually([&] { return cues() == added; }));
}

TEST_F(Viewing, ATakeOfTheCameraAndAStrokeSurvivesACrash) {
  const Clip clip(folder / "clip.mp4", 20);
  start({clip.path});
  ASSERT_TRUE(sand_appears());
  press("w");
  drag({200, 300}, 300);
  xdotool({"click", "--repeat", "2", "4"});
  ASSERT_TRUE(eventually([] {
    return !unsaved_shows().empty() &&
           params_at(open_preset(unsaved_shows().front().string()), 20).zoom > 1.5;
  }));
  viewer->signal(SIGKILL);
  viewer->wait();

  const Params show = open_preset(last_session().value().look.preset);
  EXPECT_EQ(show.zoom, 1);
  EXPECT_NEAR(params_at(show, 20).zoom, 1.5625, 0.01);
  std::vector<ToolEvent> stroke;
  for (const Cue& cue : show.cues.list()) {
    if (cue.tool) stroke.push_back(*cue.tool);
  }
  ASSERT_GE(stroke.size(), 3U);
  EXPECT_NEAR(stroke.front().position.x, 200.0 / 600, 0.01);
  EXPECT_NEAR(stroke.back().position.x, 500.0 / 600, 0.01);
  EXPECT_EQ(stroke.back().tool, Tool::kNone);
}

TEST_F(Viewing, ARightClickLearnsAKnobForTheNextRunAndSetsUpAFollow) {
  constexpr glm::ivec2 kLearnButton{950, 317};  // in the menu of `hold`
  constexpr glm::ivec2 kBassButton{950, 160};
  const JackServer jack;
  VirtualDevice knobs("Test knobs");
  const int port = free_udp_port();
  const auto run_with = [&](const Words& more) {
    start(Words{"--preset", "sand", "--midi", "test knobs"} + more);
    return says("listening to the MIDI device") && eventually(timeline_shows);
  };
  const auto open_menu = [] {
    point_at(kHoldSlider);
    xdotool({"sleep", "0.1", "click", "3", "sleep", "0.3"});
  };
  ASSERT_TRUE(run_with({}));
  open_menu();
  drag(kLearnButton);
  ASSERT_TRUE(eventually([&] {
    knobs.send({0xB0, 7, 127});
    return read_file(screen.config("settings.toml")).find("cc 7") != std::string::npos;
  }));
  press("Escape");
  quit();

  ASSERT_TRUE(run_with({"--osc", std::to_string(port)}));
  open_menu();
  drag(kBassButton - glm::ivec2(0, 20));  // the menu now names the knob too
  press("Escape");
  knobs.send({0xB0, 7, 0});
  send_osc(port, {"/sandreel/gravity", "f", "12"});
  EXPECT_TRUE(eventually([&] {
    const Params show = copied_show();
    return show.hold == 0 && show.gravity == 12 &&
           show.follows == Follows{{row_named("hold"), {Signal::kBass, {1, 0.6F}, 1}}};
  })) << viewer->err();
}

TEST_F(Viewing, ATitleIsTypedShownAndCopied) {
  start({});
  ASSERT_TRUE(eventually(timeline_shows));
  drag(kShowTab);
  drag(kTitleField);
  enter("it's");
  xdotool({"type", "$me"});
  drag(kTitleButton);
  EXPECT_TRUE(eventually([&] { return copied_call().find("'--text=it'\\''s\n$me'") != std::string::npos; }))
      << copied_call();
  EXPECT_TRUE(sand_appears());
}

TEST_F(Viewing, ALogoAndASongBecomeATransparentStingThatClosesOnABeat) {
  const Clip clip(folder / "clip.mp4", 0.1);
  ffmpeg({"-i", clip.path, "-frames:v", "1", folder / "logo.png"});
  const Dance dance{.tempo = 120, .seconds = 6};
  const std::string song = dance.write(folder / "song.wav");
  start({});
  ASSERT_TRUE(eventually(timeline_shows));
  drop(folder / "logo.png");
  ASSERT_TRUE(eventually([] { return window_name().starts_with("logo.png"); }));
  drag(kShowTab);
  drop(song);
  ASSERT_TRUE(eventually([] {
    return bright_part(Screen::photograph(12, 541, {776, 46})).fraction > 0.01F;
  }));
  press("space");
  drag(kRangeStartField);
  enter("2.1");
  drag(kRangeLengthField);
  enter("2");
  drag(kFitButton);

  // The middle of the view is at 3.1 s, and a second is 353 pixels. The click is 7 after the kick.
  const std::vector<double> kicks = dance.kicks();
  const double kick = *std::ranges::lower_bound(kicks, 2.9);
  drag(kMiddleOfSound + glm::ivec2(353 * (kick - 3.1) + 7, 0));
  choose(kClosingButton, 1);
  drag(kFirstCueLength);
  enter("0.6");
  const Cues cues = copied_show().cues;
  ASSERT_EQ(cues.list().size(), 1U);
  EXPECT_EQ(cues.list()[0], (Cue{.at = cues.list()[0].at, .over = 0.6, .transition = Transition::kBlow}));
  EXPECT_NEAR(cues.list()[0].at, kick, 0.012) << "it snapped";

  drag(kRecordTab);
  choose(kFormatChoice, 5);
  choose(kBackgroundChoice, 1);
  choose(kSizeChoice, 1);
  press("e");
  ASSERT_TRUE(says("exported"));
  const std::string film = made(".mov").at(0);
  EXPECT_EQ(probe(film, "v:0", "profile"), "4444");
  EXPECT_NEAR(std::stod(probe(film, "a:0", "duration")), 2, 0.05);
  ffmpeg({"-i", film, "-vf", "alphaextract", "-c:v", "ffv1", folder / "alpha.mkv"});
  const std::vector<GreyPicture> alpha = frames_in(folder / "alpha.mkv", {120, 90});
  ASSERT_EQ(alpha.size(), 60U);
  const auto covered_at = [&](double time) {
    return bright_part(alpha.at(std::lround(30 * (time - 2.1)))).fraction;
  };
  EXPECT_EQ(covered_at(2.1), 0);
  EXPECT_GT(covered_at(kick), 0.01F);
  EXPECT_LT(std::ranges::max(alpha.at(std::lround(30 * (kick + 0.67 - 2.1))).pixels), 3);
}

}  // namespace
}  // namespace sandreel::test
