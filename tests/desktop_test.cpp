// Desktops that differ from the usual one.
#include <filesystem>

#include "kit/viewing.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "viewer/playback.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

class Desktop : public Viewing {
 protected:
  /// By X11's number for the place of the key.
  static void press_at(const std::string& keycode) { xdotool({"key", keycode}); }

  Clip clip{folder / "clip.mp4", 8};
};

TEST_F(Desktop, AFontThatCannotBeLoadedIsPassedOver) {
  std::filesystem::create_directory(folder / "fonts");
  output_of({"/usr/bin/python3", SANDREEL_SOURCE "/tests/kit/variable_font.py", folder / "fonts/boxes.otf"});
  write_file(folder / "fonts.conf", font_config("Boxes", folder / "fonts"));
  const std::string config = "FONTCONFIG_FILE=" + folder / "fonts.conf";
  ASSERT_THAT(output_of({"env", config, "fc-match", "sans-serif"}), HasSubstr("boxes.otf"));
  start({clip.path}, {config});
  EXPECT_TRUE(sand_appears());
  EXPECT_TRUE(timeline_shows());
  quit();
}

TEST_F(Desktop, KeysWorkByTheirPlacesOnARussianKeyboardAndFieldsTakeItsLetters) {
  write_file(folder / "фыф", "words");
  start({clip.path});
  ASSERT_TRUE(sand_appears());
  press("space");  // so that the layout is that of the keyboard which xdotool uses
  output_of({"setxkbmap", "ru"});
  sleep_seconds(0.3);
  press_at("39");
  EXPECT_TRUE(says("saved "));
  const double before = time_shown(clip);
  xdotool({"key", "--repeat", "15", "--repeat-delay", "120", "60"});
  EXPECT_TRUE(shows_time(clip, before + 0.5, 0.15));
  xdotool({"key", "32", "sleep", "0.5", "key", "38", "39", "38", "Return"});
  EXPECT_TRUE(says("фыф: is not a video"));
  sleep_seconds(0.3);  // for the dialog to close
  press_at("24");
  expect_clean_exit();
}

TEST_F(Desktop, PunctuationWorksWhereTheLayoutPutsIt) {
  start({clip.path});
  ASSERT_TRUE(shows_time(clip, 1));
  press("space");
  output_of({"setxkbmap", "fr"});
  sleep_seconds(0.3);
  const double before = time_shown(clip);
  xdotool({"key", "--repeat", "15", "--repeat-delay", "120", "shift+59"});  // a full stop
  EXPECT_TRUE(shows_time(clip, before + 0.5, 0.15));
  press_at("38");  // q
  expect_clean_exit();
}

TEST_F(Desktop, TheControlsFollowTheScaleThatTheUserHasChosen) {
  output_of(
      {"xprop", "-root", "-format", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi:\t144"});
  viewer = std::make_unique<Process>(Words{SANDREEL_PROGRAM, clip.path, "--particles", "4000", "--size",
                                           "1110x640", "--set", "invert=true"});
  // The panel is 310 points wide at a scale of 1, and the picture takes the rest.
  ASSERT_TRUE(eventually([] {
    return bright_part(Screen::photograph(600, 150, {40, 100})).fraction > 0.5F;
  }));
  EXPECT_LT(bright_part(Screen::photograph(650, 150, {140, 100})).fraction, 0.3F);
  quit();
}

TEST_F(Desktop, TheTaskBarAndTheMixerGetItsIconAndName) {
  start({clip.path});
  ASSERT_TRUE(shows_time(clip, 1));
  const std::string window(trim(output_of({"xdotool", "getactivewindow"})));
  EXPECT_THAT(output_of({"xprop", "-id", window, "32c", "_NET_WM_ICON"}), HasSubstr("= 64, 64"));
  const std::string streams = output_of({"pactl", "list", "sink-inputs"});
  EXPECT_THAT(streams, HasSubstr(R"(media.name = "sandreel")"));
  EXPECT_THAT(streams, HasSubstr(R"(application.name = "sandreel")"));
  quit();
}

TEST_F(Desktop, TwoWindowsThatRecordToOneNameLeaveTwoFilms) {
  const Words call{"env",      "-C",      folder / "", SANDREEL_PROGRAM, clip.path, "--particles",
                   "1000",     "--size",  "320x240",   "--duration",     "1.5",     "--exit-at-end",
                   "--record", "take.mp4"};
  Process first(call);
  Process second(call);
  EXPECT_EQ(first.wait().status, 0);
  EXPECT_EQ(second.wait().status, 0);
  for (const char* name : {"take.mp4", "take-2.mp4"})
    EXPECT_NEAR(count_of(frames_in(folder / name, {16, 12})), 45, 8) << name;
}

TEST_F(Desktop, MoreParticlesGetTheFinerFramesThatARenderWould) {
  Params params;
  params.particles = 4000;
  const Video video = open_video(open_media(clip.path));
  Playback playback(make_cpu_solver(1), params);
  playback.open(open_for_play(video, clip.path, {}, params), params);
  playback.pause();
  playback.seek(3);
  params.particles = 500000;
  playback.refine(params);
  const Transport now = playback.transport();
  EXPECT_TRUE(now.controls.paused);
  std::optional<Frame> frame;
  ASSERT_TRUE(eventually([&] {
    return (frame = playback.source().frames_at(now.epoch, now.time + kSameTime).shown).has_value();
  }));
  EXPECT_NEAR(frame.value().time, 3, 1e-3);
  EXPECT_EQ(frame.value().picture->size, analysis_size(video, analysis_rows(params, video.aspect)));
  EXPECT_GT(frame.value().picture->size.height, 500);
}

}  // namespace
}  // namespace sandreel::test
