// It never waits in silence, and `q` or one signal ends it within two seconds, with its files finished.
#include <fcntl.h>

#include <csignal>
#include <filesystem>

#include "kit/dump.hpp"
#include "kit/viewing.hpp"
#include "platform/descriptor.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

class Waiting : public Viewing {
 protected:
  Clip clip{folder / "clip.mp4", 8};
};

TEST_F(Waiting, AStormOfSeeksInAwkwardFilesEndsInAPictureAndAPromptExit) {
  ffmpeg({"-i", clip.path, "-g", "300", "-preset", "veryfast", folder / "far.ts"});
  ffmpeg({"-i", folder / "far.ts", "-c", "copy", folder / "far.h264"});
  ffmpeg({"-ss", "0.5", "-i", clip.path, "-c", "copy", folder / "trimmed.mp4"});
  const Words keys{"Left", "Right", "Up", "Down", "comma", "period", "space", "s", "e"};
  std::uint64_t draws = 0;
  const auto pick = [&](int count) { return static_cast<int>(hash_unit(++draws, 9) * to_float(count)); };
  for (const std::string& path :
       {folder / "far.ts", folder / "far.h264", folder / "trimmed.mp4",
        joined(clip, folder / "joined.vob", 3, "0"), holed(clip, folder / "holed.mp4")}) {
    SCOPED_TRACE(path);
    std::filesystem::remove(folder / "take.mp4");
    start({path, "--record", "take.mp4", "--loop"});
    ASSERT_TRUE(shows_time(clip, 1.2, 0.5));
    Words burst{"key", "--delay", std::to_string(pick(40))};
    for (int key = 0; key < 25; ++key) burst.push_back(keys[pick(count_of(keys))]);
    xdotool(burst + Words{"period", "Down", "Right", "Right"});
    EXPECT_TRUE(shows_time(clip, 8, 0.25));
    xdotool(burst);
    const Outcome outcome = quit_in_time(std::array{0, SIGINT, SIGTERM, SIGHUP}.at(pick(4)));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("cannot")));
    EXPECT_GT(frames_in(folder / "take.mp4", {16, 12}).size(), 20U);
    EXPECT_THAT(made(".part"), testing::IsEmpty());
  }
}

TEST_F(Waiting, WhenTheSoundServerHangsItSaysSoAndStillQuits) {
  start({clip.path, "--record", "take.mp4"});
  ASSERT_TRUE(shows_time(clip, 1));
  sound.signal(SIGSTOP);
  press("Right");
  const double asked = wall_time();
  EXPECT_TRUE(eventually([&] {
    return viewer->err().find("waiting for the picture at 0:0") != std::string::npos || time_shown(clip) > 5;
  }));
  EXPECT_LT(wall_time() - asked, 3);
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
  EXPECT_EQ(quit_in_time().status, 0);
}

TEST_F(Waiting, AReaderThatIsStuckOrAbsentIsNamedWhileItPlaysOn) {
  output_of({"mkfifo", folder / "stuck", folder / "absent.mkv"});
  const Descriptor never_read(::open((folder / "stuck").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  start({clip.path, "--dump", "stuck", "--particles", "20000", "--record", "absent.mkv"});
  EXPECT_TRUE(says("waiting for the reader of stuck"));
  EXPECT_TRUE(says("waiting for a program to read absent.mkv"));
  EXPECT_TRUE(shows_time(clip, 4.5, 0.5));
  const Outcome outcome = quit_in_time();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("stopped waiting"));
  EXPECT_GT(statistic("frames"), 100);

  start({clip.path, "--dump", "stuck", "--duration", "0.3", "--exit-at-end"});
  EXPECT_TRUE(says("waiting for the reader of stuck"));
  EXPECT_EQ(quit_in_time().status, 1);
}

TEST_F(Waiting, ACoveredWindowRecordsAndDumpsEveryFrame) {
  start({clip.path, "--duration", "4", "--exit-at-end", "--record", "take.mp4", "--dump", "dump", "--size",
         "480x360", "--no-panel"},
        {"LD_PRELOAD=" SANDREEL_SLOW_SWAP, "ASAN_OPTIONS=verify_asan_link_order=0"});
  expect_clean_exit();
  const std::vector<Readback> dump = parse_dump(read_file(folder / "dump"));
  ASSERT_EQ(dump.size(), 120U);
  int timely = 0;
  for (int frame = 0; frame < 120; ++frame)
    timely += std::abs(clip.time_of(centre_of(dump[frame]).x) - frame / 30.0) < 0.07 ? 1 : 0;
  EXPECT_GT(timely, 108);
  const std::vector<GreyPicture> frames = frames_in(folder / "take.mp4", {160, 120});
  EXPECT_NEAR(count_of(frames), 120, 6);
  int moved = 0;
  for (std::size_t k = 1; k < frames.size(); ++k)
    moved += bright_part(frames[k]).centre.x > bright_part(frames[k - 1]).centre.x + 0.001 ? 1 : 0;
  EXPECT_GT(moved, 95);
}

}  // namespace
}  // namespace sandreel::test
