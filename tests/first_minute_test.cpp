// What a newcomer meets: the pictures of the presets, what is remembered, and the desktop's dialog.
#include <csignal>
#include <filesystem>

#include "document/session.hpp"
#include "kit/matchers.hpp"
#include "kit/viewing.hpp"
#include "store/presets.hpp"
#include "support/text.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

TEST_F(Viewing, LooksArePickedByPictureSwatchAndKeyAndHiddenControlsLeaveOnlyThePicture) {
  ffmpeg({"-f", "lavfi", "-i", "color=black:s=64x36:d=60", folder / "black.mp4"});
  start({"black.mp4"});
  ASSERT_TRUE(eventually(timeline_shows));
  drag(kPresetButton);
  drag(kSecondListed);
  press("Escape");
  drag(kThirdPalette);
  EXPECT_THAT(copied_call(), has_match("--preset pour-snow .*palette=ember"));
  drag(kFourthPicture);
  EXPECT_THAT(copied_call(), HasSubstr("--preset lightbox"));
  xdotool({"key", "8", "Tab", "r", "z", "z", "0", "greater"});
  EXPECT_THAT(copied_call(), HasSubstr("--preset dyed --set particles=4000"));
  press("6");  // which keeps no dunes of the lightbox's sand
  EXPECT_TRUE(eventually([&] {
    press("ctrl+c");  // which would show a message
    return bright_part(Screen::photograph(0, 0, Screen::kSize)).fraction == 0;
  }));
  quit();
  EXPECT_THAT(unsaved_shows(), testing::SizeIs(1)) << "the palette, and none of the presets";
}

TEST_F(Viewing, TheSizeTheVolumeAndAnUnsavedLookOutlastTheWindowAndTheLookIsOnlyOffered) {
  start({});
  ASSERT_TRUE(eventually(timeline_shows));
  drag(kDampingValue);
  enter("123 /s");
  ASSERT_TRUE(eventually([] { return !unsaved_shows().empty(); }));
  xdotool({"key", "9", "9", "getactivewindow", "windowsize", "1100", "640", "sleep", "0.3"});
  EXPECT_THAT(quit_in_time(SIGTERM).err, HasSubstr("the unsaved show is kept"));
  viewer = std::make_unique<Process>(Words{"env", "-C", folder / "", SANDREEL_PROGRAM, "--ui-scale", "1",
                                           "--particles", "4000", "--text", "."});
  ASSERT_TRUE(eventually(timeline_shows));
  EXPECT_THAT(output_of({"xdotool", "getactivewindow", "getwindowgeometry"}), HasSubstr("1100x640"));
  press("9");
  drag(kRestoreButton);
  EXPECT_THAT(copied_call(), HasSubstr("damping=123"));
  press("ctrl+z");
  EXPECT_THAT(copied_call(), testing::Not(HasSubstr("damping")));
  quit();
  EXPECT_THAT(read_file(screen.config("settings.toml")), HasSubstr("volume = 94"));
  EXPECT_THAT(unsaved_shows(), testing::SizeIs(1));
}

TEST_F(Viewing, WhatWasOpenIsOfferedAndResumedAfterTheDisplayHasGone) {
  const Clip clip(folder / "clip.mp4", 20);
  EXPECT_THAT(run_sandreel({"--resume"}).err, HasSubstr("nothing to resume"));
  start({"clip.mp4"});
  ASSERT_TRUE(sand_appears());
  xdotool({"key", "space", "Right", "Right", "c", "2"});
  drag(kViewsTab);
  drag(kContoursSwitch);
  ASSERT_TRUE(eventually([] { return last_session().value_or(Session{}).views.contours; }));
  const Params show = open_preset(unsaved_shows().at(0).string());
  ASSERT_EQ(show.cues.list().size(), 1U);
  screen.end();
  viewer->wait();

  screen.start();
  for (const bool offered : {true, false}) {
    start_with_no_count(offered ? Words{} : Words{"--resume"});
    ASSERT_TRUE(eventually(timeline_shows));
    if (offered) drag(kResumeButton);
    ASSERT_TRUE(eventually([] { return window_name().starts_with("clip.mp4"); }));
    press("space");
    EXPECT_TRUE(eventually([&] { return time_shown(clip) > 9; }));
    EXPECT_EQ(copied_show(), show);
    quit();
    EXPECT_TRUE(last_session().value_or(Session{}).views.contours);
  }
}

TEST_F(Viewing, AShowThatCannotBeSavedKeepsTheWindowOpenUntilItHasAnotherPlace) {
  std::filesystem::create_directories(screen.config(""));
  write_file(screen.config("unsaved"), "a file, where the folder would be");
  const auto kept = [&] {
    return std::ranges::count_if(folder.names(),
                                 [](const std::string& name) { return name.starts_with("unsaved"); });
  };
  start({});
  ASSERT_TRUE(eventually(timeline_shows));
  xdotool({"key", "c", "q"});
  ASSERT_TRUE(says("your changes could not be saved"));
  drag(kSaveThereButton);
  expect_clean_exit();
  EXPECT_EQ(kept(), 1);

  start({});
  ASSERT_TRUE(eventually(timeline_shows));
  press("c");
  ASSERT_TRUE(says("not being saved"));
  EXPECT_THAT(quit_in_time(SIGTERM).err, HasSubstr("the unsaved show is kept in " + folder / "unsaved"));
  EXPECT_EQ(kept(), 2);
}

TEST_F(Viewing, OpenAndSaveUseTheDesktopsDialogOrElseTheWindowsOwn) {
  const Clip clip(folder / "it's ü.mp4", 1);
  write_file(folder / "bus.conf",
             R"(<busconfig><type>session</type><listen>unix:path=)" + folder / "bus" + R"(</listen>
      <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>)");
  const Process bus({"dbus-daemon", "--print-address", "--config-file", folder / "bus.conf"});
  ASSERT_TRUE(eventually([&] { return bus.out().ends_with('\n'); })) << bus.err();
  const std::string address = "DBUS_SESSION_BUS_ADDRESS=" + std::string(trim(bus.out()));
  Process portal({"env", address, "/usr/bin/python3", std::string(SANDREEL_SOURCE) + "/tests/kit/portal.py",
                  folder / "answer"});
  ASSERT_TRUE(eventually([&] { return portal.out() == "ready\n"; })) << portal.err();
  start({}, {address});
  ASSERT_TRUE(eventually(timeline_shows));
  write_file(folder / "answer", clip.path);
  press("o");
  EXPECT_TRUE(eventually([&] { return copied_call().find("ü.mp4") != std::string::npos; }));
  write_file(folder / "answer", screen.config("presets/mine"));
  drag(kSaveButton);
  ASSERT_TRUE(says("saved the preset"));
  EXPECT_THAT(run_sandreel({"params", "--preset", "mine"}).out, HasSubstr("\nparticles = 4000\n"));
  EXPECT_THAT(portal.out(), has_match("OpenFile .*multiple\nSaveFile .*current_folder current_name"));
  portal.signal(SIGTERM);
  portal.wait();
  write_file(folder / "typed.toml", "gravity = 7\nparticles = 1000");
  open("typed.toml");
  EXPECT_THAT(copied_call(), HasSubstr("gravity=7"));
  quit();
}

}  // namespace
}  // namespace sandreel::test
