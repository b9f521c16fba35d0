#include <array>
#include <csignal>
#include <filesystem>

#include "kit/matchers.hpp"
#include "kit/viewing.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

class Faults : public Viewing {
 protected:
  Clip clip{folder / "clip.mp4", 16};
};

TEST_F(Faults, AStormOfInputLeavesItPlaying) {
  ffmpeg({"-i", clip.path, "-t", "2", "-an", "-vf", "transpose", folder / "tall.mkv"});
  ffmpeg({"-i", clip.path, "-frames:v", "1", folder / "still.png"});
  std::filesystem::copy_file(clip.path, folder / "calm.mp4");
  write_file(folder / "bad.mp4", "nothing");
  write_file(folder / "calm.toml", "particles = 4000");
  start({clip.path, "--loop"});
  ASSERT_TRUE(sand_appears());
  const std::string window = output_of({"xdotool", "getactivewindow"});
  const Words keys{
      "space",     "Left",   "Right", "Up", "Down", "comma", "period", "bracketleft", "bracketright",
      "BackSpace", "l",      "L",     "z",  "n",    "m",     "9",      "ctrl+minus",  "ctrl+plus",
      "ctrl+z",    "ctrl+y", "r",     "s",  "e",    "i",     "1",      "7",           "greater"};
  const Words files{"clip.mp4", "tall.mkv", "still.png", "bad.mp4"};
  const std::array sliders{kParticlesSlider, kStiffnessSlider, kDampingSlider, kSubstepsSlider};
  std::uint64_t draws = 0;
  const auto pick = [&](int count) { return static_cast<int>(hash_unit(++draws, 5) * to_float(count)); };
  const auto number = [&](int count) { return std::to_string(20 + pick(count)); };
  for (int round = 0; round < 12; ++round) {
    Words burst{"key", "--delay", "5"};
    for (int key = pick(14); key >= 0; --key) burst.push_back(keys[pick(count_of(keys))]);
    xdotool(burst);
    switch (round % 6) {
      case 0: open(files[pick(count_of(files))]); break;
      case 1:
        xdotool({"windowsize", window, number(1000), number(600), "sleep", "0.1", "windowsize", window,
                 "1110", "640"});
        break;
      case 2: choose(kSimulationChoice, pick(2)); break;
      case 3:
        xdotool({"key", "f", "mousemove", number(700), number(500), "click", "2", "click", "4", "sleep",
                 "0.1", "key", "f", "sleep", "0.1"});
        break;
      default: drag(sliders[pick(count_of(sliders))], pick(2) == 0 ? kHalfASlider : -kHalfASlider);
    }
  }
  // It may be far behind with its input by now.
  for (int tries = 0;
       tries < 10 && output_of({"xdotool", "getwindowname", window}).find("calm") == std::string::npos;
       ++tries) {
    xdotool({"key", "Escape", "Escape", "BackSpace"});
    for (const char* name : {"calm.toml", "calm.mp4"}) {
      open(name);
      sleep_seconds(0.3 * tries);
    }
  }
  EXPECT_TRUE(shows_time(clip, 1.5, 0.7)) << viewer->err();
  quit();
  EXPECT_THAT(made(".part"), testing::IsEmpty());
  for (const std::string& film : made(".mp4")) EXPECT_NE(probe(film, "v:0", "nb_read_packets"), "") << film;
}

TEST_F(Faults, ItQuitsCleanlyAtAnyMoment) {
  for (const double delay : {0.0, 0.1, 0.3, 0.8}) {
    SCOPED_TRACE(delay);
    std::filesystem::remove(folder / "out.mp4");
    start({clip.path, "--record", "out.mp4"});
    ASSERT_TRUE(eventually([&] { return viewer->catches(SIGTERM); }));
    sleep_seconds(delay);
    const Outcome outcome = quit_in_time(SIGTERM);
    if (std::filesystem::exists(folder / "out.mp4")) {
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_GT(std::stoi(probe(folder / "out.mp4", "v:0", "nb_read_packets")), 0);
    } else {
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.err, has_match("play had not begun|stopped while it was being read"));
    }
  }
  for (const Words& last : {Words{"key", "Right", "Left", "Right", "q"}, Words{"key", "e", "r", "s", "q"},
                            Words{"key", "o", "sleep", "0.4", "type", "clip.mp4\r"}}) {
    start({clip.path});
    ASSERT_TRUE(sand_appears());
    xdotool(last);
    if (last.back() != "q") viewer->signal(SIGINT);
    expect_clean_exit();
  }
  for (const std::string& name : folder.names()) EXPECT_THAT(name, testing::Not(testing::EndsWith(".part")));
}

TEST_F(Faults, ThePicturePlaysOnWhenTheSoundServerDies) {
  start({clip.path, "--exit-at-end", "--duration", "3"}, {"ALSA_CONFIG_PATH=/dev/null"});
  ASSERT_TRUE(plays_past(clip, 0.7));
  sound.signal(SIGKILL);
  EXPECT_TRUE(plays_past(clip, 2.3));
  expect_clean_exit();
  EXPECT_NEAR(statistic("seconds"), 3, 1.5);
}

TEST_F(Faults, AFileThatIsEmptiedInMidPlayGivesAMessageAndAnotherCanBeOpened) {
  // It is too large to be read ahead whole.
  ffmpeg({"-i", clip.path, "-c:v", "rawvideo", "-c:a", "pcm_s16le", folder / "large.avi"});
  start({"large.avi"});
  ASSERT_TRUE(sand_appears());
  write_file(folder / "large.avi", "");
  xdotool({"key", "Right", "Right"});
  EXPECT_TRUE(says("large.avi: cannot be played"));
  open(clip.path);
  EXPECT_TRUE(eventually([] {
    return output_of({"xdotool", "getactivewindow", "getwindowname"}).starts_with("clip");
  }));
  EXPECT_TRUE(shows_time(clip, 1.5, 0.5));
  quit();
}

TEST_F(Faults, ADamagedSettingsFileIsSetAside) {
  std::filesystem::create_directories(screen.config(""));
  write_file(screen.config("settings.toml"), "recent = [ 'half");
  start({clip.path, "--exit-at-end", "--duration", "0.2"});
  expect_clean_exit();
  EXPECT_THAT(viewer->err(), HasSubstr("set aside"));
  EXPECT_EQ(read_file(screen.config("settings-damaged.toml")), "recent = [ 'half");
  EXPECT_THAT(read_file(screen.config("settings.toml")), HasSubstr(clip.path));
}

TEST_F(Faults, WithAHomeThatCannotBeWrittenItPlaysAndSaysWhyAPresetIsNotSaved) {
  // Not even root can make a folder there.
  start({clip.path}, {"-u", "XDG_CONFIG_HOME", "HOME=/proc/self"});
  ASSERT_TRUE(sand_appears());
  drag(kSaveButton);
  enter("mine");
  EXPECT_TRUE(says("cannot write /proc/self/.config/sandreel/presets"));
  quit();
}

}  // namespace
}  // namespace sandreel::test
