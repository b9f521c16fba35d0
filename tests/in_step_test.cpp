// The window's picture, its sound and its files keep in step. These need the machine to themselves.
#include <csignal>

#include "kit/dump.hpp"
#include "kit/viewing.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

class InStep : public Viewing {
 protected:
  /// By the sand that the picture holds, without what falls or lies in the dunes.
  static double time_held(const Clip& clip, Readback snapshot) {
    std::erase_if(snapshot.particles, [](const Particle& grain) { return grain.layer != Layer::kHeld; });
    return clip.time_of(centre_of(snapshot).x);
  }

  /// By a band through the middle of the disc.
  static double time_drawn(const Clip& clip, const GreyPicture& frame) {
    const Size size{frame.size.width, frame.size.height / 10};
    GreyPicture band(size);
    std::copy_n(frame.row(frame.size.height * 55 / 100), size.area(), band.pixels.begin());
    return clip.time_of(bright_part(band).centre.x / 10);
  }
};

TEST_F(InStep, ARecordingsSoundFollowsThePictureThroughAPauseAndASeek) {
  const Clip clip(folder / "clip.mp4", 8);
  const std::string out = folder / "out.mp4";
  // A pour trails loose sand, which would move the middle of the disc by more than is allowed here.
  start({clip.path, "--preset", "sand", "--record", out, "--exit-at-end"});
  ASSERT_TRUE(plays_past(clip, 0.7));
  xdotool({
      "key",
      "space",
      "sleep",
      "0.7",
      "key",
      "space",
  });
  ASSERT_TRUE(plays_past(clip, 1.7));
  press("Right");
  expect_clean_exit();
  EXPECT_THAT(viewer->err(), HasSubstr("s to " + out));
  EXPECT_EQ(probe(out, "v:0", "width"), "800");
  EXPECT_EQ(probe(out, "v:0", "profile"), "High");

  const std::vector<GreyPicture> frames = frames_in(out, {400, 300});
  const std::vector<double> beeps = beeps_in(out);
  EXPECT_THAT(beeps, testing::SizeIs(testing::AllOf(testing::Ge(3), testing::Le(4))));
  std::vector<double> errors;
  for (const double beep : beeps) {
    const auto frame = static_cast<std::size_t>(beep * 30);
    const double shown = time_drawn(clip, frames.at(frame)) + beep - static_cast<double>(frame) / 30;
    errors.push_back(std::fmod(shown, 1) - 0.5);
  }
  EXPECT_THAT(errors, testing::Contains(testing::Not(testing::DoubleNear(0, 0.04))).Times(testing::Le(1)))
      << "only a beep that a key cut into may differ";
  EXPECT_GT(count_of(frames), 30 * 3.5) << "the pause is in it";
}

TEST_F(InStep, AFileInAPipePlaysInRealTimeAndIsRecordedWithItsSound) {
  const Clip clip(folder / "clip.mp4", 3);
  output_of({"mkfifo", folder / "pipe"});
  const Process writer({"ffmpeg", "-v", "error", "-y", "-i", clip.path, "-c:v", "rawvideo", "-c:a",
                        "pcm_s16le", "-f", "nut", folder / "pipe"});
  const Process speaker = SoundServer::record();
  start({"pipe", "--exit-at-end", "--record", "take.mp4", "--dump", "dump", "--no-panel"});
  ASSERT_TRUE(sand_appears());
  xdotool({"key", "Right", "bracketright", "e"});
  expect_clean_exit();
  const std::vector<Readback> dump = parse_dump(read_file(folder / "dump"));
  ASSERT_EQ(dump.size(), 90U);
  EXPECT_NEAR(time_held(clip, dump[60]), 2, 0.15);
  for (const std::vector<double>& beeps : {onsets(speaker.out()), beeps_in(folder / "take.mp4")}) {
    ASSERT_EQ(beeps.size(), 3U);
    EXPECT_NEAR(beeps[2] - beeps[0], 2, 0.1);
  }
  EXPECT_NEAR(beeps_in(folder / "take.mp4")[1], 1.5, 0.15);
}

TEST_F(InStep, ACoveredWindowRecordsAndDumpsEveryFrame) {
  const Clip clip(folder / "clip.mp4", 3);
  start({clip.path, "--exit-at-end", "--record", "take.mp4", "--dump", "dump", "--size", "480x360",
         "--no-panel"},
        {"LD_PRELOAD=" SANDREEL_SLOW_SWAP, "ASAN_OPTIONS=verify_asan_link_order=0"});
  expect_clean_exit();
  const std::vector<Readback> dump = parse_dump(read_file(folder / "dump"));
  ASSERT_EQ(dump.size(), 90U);
  int timely = 0;
  for (int frame = 0; frame < 90; ++frame)
    timely += std::abs(time_held(clip, dump[frame]) - frame / 30.0) < 0.07 ? 1 : 0;
  EXPECT_GT(timely, 80);
  const std::vector<GreyPicture> frames = frames_in(folder / "take.mp4", {160, 120});
  EXPECT_NEAR(count_of(frames), 90, 6);
  int moved = 0;
  for (std::size_t k = 1; k < frames.size(); ++k)
    moved += time_drawn(clip, frames[k]) > time_drawn(clip, frames[k - 1]) + 0.005 ? 1 : 0;
  EXPECT_GT(moved, 70);
}

TEST_F(InStep, AfterBeingStoppedItGoesOnFromWhereItWas) {
  const Clip clip(folder / "clip.mp4", 8);
  start({clip.path, "--record", "out.mp4"});
  ASSERT_TRUE(plays_past(clip, 0.8));
  viewer->signal(SIGSTOP);
  sleep_seconds(2.5);
  const Process speaker = SoundServer::record();
  viewer->signal(SIGCONT);
  ASSERT_TRUE(eventually([&] { return !onsets(speaker.out()).empty(); }));
  xdotool({"key", "space", "sleep", "0.5"});
  const double shown = time_shown(clip);
  EXPECT_NEAR(shown, 1.6, 0.2) << "no part of the film is skipped";
  quit();
  EXPECT_NEAR(count_of(frames_in(folder / "out.mp4", {16, 12})) / 30.0, shown + 0.7, 1);
}

}  // namespace
}  // namespace sandreel::test
