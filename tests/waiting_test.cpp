// It never waits in silence, and `q` or one signal ends it within two seconds, with its files finished.

#include <csignal>

#include "kit/matchers.hpp"
#include "kit/viewing.hpp"
#include "platform/files.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

class Waiting : public Viewing {
 protected:
  Clip clip{folder / "clip.mp4", 8};
};

TEST_F(Waiting, AStormOfSeeksEndsInAPictureAndAPromptExit) {
  ffmpeg({"-i", clip.path, "-g", "300", "-preset", "veryfast", folder / "far.ts"});
  const Words keys{"Left", "Right", "Up", "Down", "comma", "period", "space", "s", "e"};
  Words burst{"key", "--delay", "15"};
  for (int key = 0; key < 25; ++key)
    burst.push_back(keys[static_cast<int>(hash_unit(key, 9) * to_float(keys.size()))]);
  start({"far.ts", "--record", "take.mp4", "--loop"});
  ASSERT_TRUE(plays_past(clip, 0.8));
  xdotool(burst + Words{"period", "Down", "Right", "Right"});
  EXPECT_TRUE(shows_time(clip, 8, 0.25));
  xdotool(burst);
  const Outcome outcome = quit_in_time(SIGHUP);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::Not(has_match("cannot[^ ]|cannot [^a]|cannot a[^l]")))
      << "but for: cannot always keep up";
  EXPECT_GT(frames_in(folder / "take.mp4", {16, 12}).size(), 15U);
  EXPECT_THAT(made(".part"), testing::IsEmpty());
}

TEST_F(Waiting, WhenTheSoundServerHangsItSaysSoAndStillQuits) {
  start({clip.path, "--record", "take.mp4"});
  ASSERT_TRUE(plays_past(clip, 0.8));
  sound.signal(SIGSTOP);
  press("Right");
  EXPECT_TRUE(says("waiting for the picture at 0:0"));
  EXPECT_EQ(quit_in_time().status, 0);
  sound.signal(SIGCONT);
  EXPECT_GT(frames_in(folder / "take.mp4", {16, 12}).size(), 20U);
}

TEST_F(Waiting, APictureFarFromItsKeyFrameIsExplainedAndDoesNotHoldUpQuitting) {
  // One key frame, and then hours of 1080p that refer to it: each run of frames is a copy of the same one.
  ffmpeg({"-f", "lavfi", "-i", "color=white:s=1920x1080:d=4", "-c:v", "mpeg2video", "-g", "600",
          folder / "run.m2v"});
  const std::string run = read_file(folder / "run.m2v");
  const std::string picture_start("\0\0\1\0", 4);
  const std::string dependent = run.substr(run.find(picture_start, run.find(picture_start) + 1));
  std::string bytes = run;
  while (bytes.size() < 60 * 15 * dependent.size()) bytes += dependent;
  write_file(folder / "far.m2v", bytes);
  start({"far.m2v", "--start", "55:00"});
  EXPECT_TRUE(says("waiting for the picture at 55:00"));
  EXPECT_THAT(viewer->err(), HasSubstr("key frame"));
  EXPECT_EQ(quit_in_time().status, 0);
}

TEST_F(Waiting, AReaderThatIsStuckOrAbsentIsNamedWhileItPlaysOn) {
  output_of({"mkfifo", folder / "stuck", folder / "absent.mkv"});
  const Descriptor never_read = open_to_read(folder / "stuck");
  start({clip.path, "--dump", "stuck", "--record", "absent.mkv"});
  EXPECT_TRUE(says("waiting for the reader of stuck"));
  EXPECT_TRUE(says("waiting for a program to read absent.mkv"));
  EXPECT_TRUE(plays_past(clip, time_shown(clip) + 0.3));
  const Outcome outcome = quit_in_time();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("stopped waiting"));
  EXPECT_GT(statistic("frames"), 50);

  start({clip.path, "--dump", "stuck", "--duration", "0.3", "--exit-at-end"});
  EXPECT_TRUE(says("waiting for the reader of stuck"));
  EXPECT_EQ(quit_in_time().status, 1);
}

}  // namespace
}  // namespace sandreel::test
