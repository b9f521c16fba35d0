// What a newcomer meets: the pictures of the presets, what is remembered, and the desktop's dialog.
#include <csignal>
#include <filesystem>

#include "kit/viewing.hpp"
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
  EXPECT_THAT(copied_call(), testing::ContainsRegex("--preset pour-snow .*palette=ember"));
  drag(kFourthPicture);
  EXPECT_THAT(copied_call(), HasSubstr("--preset lightbox"));
  xdotool({"key", "8", "Tab", "r", "z", "z", "0", "greater"});
  EXPECT_THAT(copied_call(), HasSubstr("--preset sand"));
  EXPECT_TRUE(eventually([&] {
    press("ctrl+c");  // which would show a message
    return bright_part(Screen::photograph(0, 0, Screen::kSize)).fraction == 0;
  }));
  quit();
  EXPECT_FALSE(std::filesystem::exists(screen.config("unsaved"))) << "a preset is not unsaved";
}

TEST_F(Viewing, TheSizeTheVolumeAndAnUnsavedLookOutlastTheWindowAndTheLookIsOnlyOffered) {
  start({});
  ASSERT_TRUE(eventually(timeline_shows));
  drag(kDampingValue);
  enter("123 /s");
  xdotool({"key", "9", "9", "getactivewindow", "windowsize", "1100", "640", "sleep", "0.3"});
  EXPECT_THAT(quit_in_time(SIGTERM).err, HasSubstr("the unsaved look is kept"));
  viewer = std::make_unique<Process>(
      Words{"env", "-C", folder / "", SANDREEL_PROGRAM, "--ui-scale", "1", "--particles", "4000"});
  ASSERT_TRUE(eventually(timeline_shows));
  EXPECT_THAT(output_of({"xdotool", "getactivewindow", "getwindowgeometry"}), HasSubstr("1100x640"));
  press("9");
  drag(kRestoreButton);
  EXPECT_THAT(copied_call(), HasSubstr("damping=123"));
  press("ctrl+z");
  EXPECT_THAT(copied_call(), testing::Not(HasSubstr("damping")));
  quit();
  EXPECT_THAT(read_file(screen.config("settings.toml")), HasSubstr("volume = 94"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(screen.config("unsaved")), {}), 1);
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
  EXPECT_THAT(portal.out(),
              testing::ContainsRegex("OpenFile .*multiple\nSaveFile .*current_folder current_name"));
  portal.signal(SIGTERM);
  portal.wait();
  write_file(folder / "typed.toml", "gravity = 7\nparticles = 1000");
  open("typed.toml");
  EXPECT_THAT(copied_call(), HasSubstr("gravity=7"));
  quit();
}

}  // namespace
}  // namespace sandreel::test
