// Cues, takes, controllers and titles in the real window.
#include <csignal>
#include <filesystem>

#include "document/session.hpp"
#include "kit/controllers.hpp"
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
  drag(cue, -150);
  EXPECT_TRUE(eventually([&] { return cues().between(4, 6).size() == 1; }));
  drag(cue - glm::ivec2(150, 0));
  sleep_seconds(0.3);
  drag(cue - glm::ivec2(150, 35));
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

}  // namespace
}  // namespace sandreel::test
