#include "media/player.hpp"

#include <gmock/gmock.h>

#include <map>

#include "kit/desktop.hpp"
#include "kit/media.hpp"
#include "kit/pictures.hpp"
#include "media/frame_reader.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel::test {
namespace {

constexpr Size kSize{480, 360};
constexpr PlayControls kPlaying{.paused = false};

class Playing : public testing::Test {
 protected:
  static Video open(const std::string& path) { return open_video(open_media(path)); }

  static void control(Player& player, PlayControls wanted) {
    player.control([&](PlayControls& controls) { controls = wanted; });
  }

  static bool reaches(const Player& player, double time) {
    return eventually([&] { return player.transport().running && player.transport().time >= time; });
  }

  /// Plays to the end, and returns every frame as it came due.
  static std::vector<Frame> play_through(Player& player) {
    std::vector<Frame> frames;
    EXPECT_TRUE(eventually([&] {
      const Transport now = player.transport();
      for (const double time : player.take_due_frames())
        frames.push_back(player.frames_at(now.epoch, time).shown.value());
      return now.ended;
    }));
    return frames;
  }

  /// How far ahead of the clock the newest frame is.
  static double lead(Player& player) {
    const Transport now = player.transport();
    return player.frames_at(now.epoch, 1e9).shown.value().time - now.time;
  }

  /// The clock's time at the moment when the next beep is heard.
  static double time_at_beep(const Player& player, const Process& speaker) {
    const std::size_t before = onsets(speaker.out()).size();
    std::string heard;
    EXPECT_TRUE(eventually([&] { return onsets(heard = speaker.out()).size() > before; }));
    const Transport now = player.transport();
    return now.time - now.controls.speed * (static_cast<double>(heard.size()) / 16000 - onsets(heard).back());
  }

  SoundServer sound;
  Folder folder;
};

TEST_F(Playing, LibmpvGivesTheSameFramesAndTimesAsRendering) {
  const Clip clip(folder / "clip.mp4", 1);
  ffmpeg({"-i", clip.path, "-c", "copy", "-metadata:s:v", "rotate=90", folder / "rotated.mp4"});
  ffmpeg({"-i", clip.path, "-c", "copy", "-output_ts_offset", "3600", folder / "late.ts"});
  ffmpeg({"-i", clip.path, "-an", "-vf", "select='lt(t,0.5)+not(mod(n,5))',lutyuv=y=val*0.6", "-fps_mode",
          "vfr", folder / "silent.mkv"});
  for (const char* name : {"clip.mp4", "rotated.mp4", "late.ts", "silent.mkv"}) {
    SCOPED_TRACE(name);
    const Video video = open(folder / name);
    const Size size = analysis_size(video, 360);
    Player player(video, size, {}, kPlaying);
    FrameReader reader(video, size, 0);
    for (const Frame& live : play_through(player)) {
      const Frame decoded = reader.next().value();
      ASSERT_NEAR(live.time, decoded.time, 1e-4);
      ASSERT_TRUE(live.picture->pixels == decoded.picture->pixels) << live.time;
    }
    EXPECT_FALSE(reader.next());
  }
}

TEST_F(Playing, EveryKindOfPictureShowsTheSameToItsEnd) {
  const Clip clip(folder / "clip.mp4", 0.6);
  for (const std::string& path : kinds_of(clip, folder)) {
    SCOPED_TRACE(path);
    Player player(open(path), kSize, {}, kPlaying);
    const std::vector<Frame> frames = play_through(player);
    ASSERT_EQ(frames.size(), 18U);
    for (const Frame& frame : frames) {
      const Bright disc = bright_part(*frame.picture);
      ASSERT_NEAR(disc.centre.x, clip.disc_x(frame.time - frames[0].time), 0.01) << frame.time;
      ASSERT_NEAR(disc.centre.y, Clip::kHeight, 0.01) << frame.time;
    }
  }
}

TEST_F(Playing, FramesComeAheadFromTheStartAndStraightAfterASeek) {
  const Clip clip(folder / "clip.mp4", 6);
  Player player(open(clip.path), kSize, {}, kPlaying);
  for (const double start : {0.0, 4.0, 1.02, 0.0}) {
    if (player.transport().running) player.seek(start);
    ASSERT_TRUE(reaches(player, start + 0.3));
    EXPECT_GT(lead(player), 0.45) << start;
    const Frame first = player.frames_at(player.transport().epoch, start + 1e-4).shown.value();
    EXPECT_NEAR(first.time, std::floor(start * 30) / 30, 1e-4);
    EXPECT_NEAR(bright_part(*first.picture).centre.x, clip.disc_x(first.time), 0.002);
  }
}

TEST_F(Playing, TheClockFollowsTheSpeakerThroughPauseSeekSpeedAndLoop) {
  const Clip clip(folder / "clip.mp4", 8);
  const Process speaker = SoundServer::record();
  Player player(open(clip.path), kSize, {}, kPlaying);
  constexpr double kTolerance = 0.09;  // the recorder's own delay is not known
  EXPECT_NEAR(time_at_beep(player, speaker), 0.5, kTolerance);

  ASSERT_TRUE(reaches(player, 0.8));
  control(player, {.paused = true});
  const double paused_at = player.transport().time;
  sleep_seconds(0.7);
  EXPECT_EQ(player.transport().time, paused_at);
  control(player, kPlaying);
  EXPECT_NEAR(time_at_beep(player, speaker), 1.5, kTolerance);

  ASSERT_TRUE(reaches(player, 1.8));
  player.seek(4.8);
  EXPECT_NEAR(time_at_beep(player, speaker), 5.5, kTolerance);

  control(player, {.paused = false, .loop = true, .speed = 1.5});
  time_at_beep(player, speaker);
  EXPECT_NEAR(time_at_beep(player, speaker), 7.5, 1.5 * kTolerance);
  EXPECT_NEAR(time_at_beep(player, speaker), 0.5, 1.5 * kTolerance);
  EXPECT_EQ(player.transport().epoch, 2U);
}

TEST_F(Playing, OfManySeeksWhilePausedTheLastOneCounts) {
  const Clip clip(folder / "clip.mp4", 4);
  Player player(open(clip.path), kSize, {}, {});
  for (int seek = 0; seek < 40; ++seek) {
    player.seek(5 * hash_unit(seek, 0) - 0.5);
    sleep_seconds(0.02 * hash_unit(seek, 1));
  }
  player.seek(3);
  const std::uint32_t epoch = player.transport().epoch;
  ASSERT_TRUE(eventually([&] { return player.frames_at(epoch, 9).shown.has_value(); }));
  EXPECT_EQ(player.transport().time, 3);
  control(player, kPlaying);
  const std::vector<Frame> frames = play_through(player);
  ASSERT_EQ(frames.size(), 30U);
  EXPECT_NEAR(frames.front().time, 3, 1e-4);

  control(player, kPlaying);
  EXPECT_LT(player.transport().time, 0.5) << "playing after the end starts again";
}

TEST_F(Playing, ASeekIntoALongHeldFrameShowsItAndSkipsNoSound) {
  const Clip clip(folder / "clip.mp4", 6);
  ffmpeg({"-i", clip.path, "-vf", "select='lt(n,20)+not(mod(n,60))'", "-fps_mode", "vfr",
          folder / "slides.mp4"});
  const Process speaker = SoundServer::record();
  Player player(open(folder / "slides.mp4"), kSize, {.start = 2.2}, kPlaying);
  EXPECT_NEAR(time_at_beep(player, speaker), 2.5, 0.09);
  EXPECT_EQ(player.frames_at(0, 2.5).shown.value().time, 2);
  player.seek(4.8);
  EXPECT_NEAR(time_at_beep(player, speaker), 5.5, 0.09);
  EXPECT_EQ(player.frames_at(1, 5.5).shown.value().time, 4);
}

TEST_F(Playing, ASeekShowsWhatAReadFromTheStartGivesInEveryContainer) {
  const Clip clip(folder / "clip.mp4", 8);
  std::uint64_t draws = 0;
  for (const std::string& path : containers_of(clip, folder)) {
    SCOPED_TRACE(path);
    const Video video = open(path);
    std::deque<Frame> frames;
    FrameReader reader(video, kSize, 0);
    while (std::optional<Frame> frame = reader.next()) frames.push_back(*frame);
    Player player(video, kSize, {}, {});
    for (int seek = 0; seek < 6; ++seek) {
      if (seek > 0) player.seek(frames.front().time + 8 * hash_unit(++draws, 1));
      const Transport now = player.transport();
      std::optional<Frame> shown;
      ASSERT_TRUE(eventually([&] {
        return (shown = player.frames_at(player.transport().epoch, now.time + kSameTime).shown).has_value();
      }));
      const Frame expected = pair_at(frames, now.time + kSameTime).shown.value_or(frames.front());
      ASSERT_NEAR(shown.value().time, expected.time, 1e-4) << now.time;
      ASSERT_TRUE(shown.value().picture->pixels == expected.picture->pixels) << now.time;
      const bool needs_recovery = path.ends_with("refresh.mkv");
      EXPECT_TRUE(needs_recovery || player.transport().epoch == now.epoch) << "libmpv found it at once";
    }
    EXPECT_EQ(player.take_warning(), std::nullopt);
    EXPECT_EQ(player.take_failure(), std::nullopt);
  }
}

TEST_F(Playing, JoinsAndGapsInTheSoundLeaveThePictureSteadyAndInStep) {
  const Clip clip(folder / "clip.mp4", 3);
  ffmpeg({"-i", clip.path, "-c:v", "copy", "-af", "aselect='gte(t,2)'", folder / "late.mp4"});
  ffmpeg({"-i", clip.path, "-c:v", "copy", "-af", "aselect='not(between(t,1,2))'", "-c:a", "aac",
          folder / "gap.mkv"});
  for (const std::string& path :
       {folder / "late.mp4", folder / "gap.mkv", joined(clip, folder / "joined.vob", 1, "0"),
        joined(clip, folder / "jump.ts", 1, "5000")}) {
    SCOPED_TRACE(path);
    const Process speaker = SoundServer::record();
    Player player(open(path), kSize, {}, kPlaying);
    ASSERT_TRUE(reaches(player, 0.3));
    const double offset = wall_time() - player.transport().time;
    for (const double time : {0.9, 1.3, 1.8, 2.2}) {
      ASSERT_TRUE(reaches(player, time));
      const Transport now = player.transport();
      EXPECT_NEAR(wall_time() - now.time, offset, 0.09) << time;
      EXPECT_NEAR(
          clip.time_of(bright_part(*player.frames_at(now.epoch, now.time).shown.value().picture).centre.x),
          now.time, 0.09);
    }
    EXPECT_NEAR(time_at_beep(player, speaker), 2.5, 0.09);
    ASSERT_TRUE(eventually([&] { return player.transport().ended; }));
    EXPECT_NEAR(player.transport().time, 3, 0.15);
    EXPECT_EQ(player.take_warning(), std::nullopt);
  }
}

TEST_F(Playing, DamageIsNamedWithOrWithoutSound) {
  Clip clip(folder / "clip.mp4", 4);
  ffmpeg({"-i", clip.path, "-an", "-c", "copy", folder / "silent.mp4"});
  for (const char* name : {"clip.mp4", "silent.mp4"}) {
    clip.path = folder / name;
    Player player(open(holed(clip, folder / "holed.mp4")), kSize, {}, {.paused = false, .speed = 2});
    ASSERT_TRUE(eventually([&] { return player.transport().ended; }));
    EXPECT_THAT(player.take_warning().value_or(""), testing::HasSubstr("holed.mp4 is damaged from 0:01"))
        << name;
  }
}

TEST_F(Playing, AStillKeepsItsShape) {
  output_of(
      {"convert", "-size", "320x240", "xc:none", "-draw", "circle 100,120 100,60", folder / "logo.png"});
  Player player(open(folder / "logo.png"), kSize, {}, kPlaying);
  ASSERT_TRUE(reaches(player, 0.2));
  EXPECT_NEAR(bright_part(*player.frames_at(0, 0.2).shown.value().shape).centre.x, 100 / 240.0, 0.01);
}

TEST_F(Playing, TheSoundBeforeALatePictureIsPlayed) {
  const Clip clip(folder / "clip.mp4", 3);
  ffmpeg(
      {"-i", clip.path, "-vf", "trim=1.5", "-fps_mode", "passthrough", "-c:a", "flac", folder / "late.mkv"});
  const Process speaker = SoundServer::record();
  Player player(open(folder / "late.mkv"), kSize, {}, kPlaying);
  EXPECT_NEAR(time_at_beep(player, speaker), 0.5, 0.09);
  EXPECT_EQ(player.frames_at(0, 0.5).shown.value().picture, nullptr);
  EXPECT_EQ(play_through(player).size(), 45U);
}

TEST_F(Playing, ThePictureRunsToItsEndWhenTheSoundIsShort) {
  const Clip clip(folder / "clip.mp4", 2);
  ffmpeg({"-i", clip.path, "-c:v", "copy", "-af", "atrim=0:0.7", folder / "short.mp4"});
  Player player(open(folder / "short.mp4"), kSize, {}, kPlaying);
  const double began = wall_time();
  EXPECT_EQ(play_through(player).size(), 60U);
  EXPECT_GT(wall_time() - began, 1.9);
}

TEST_F(Playing, AFileThatIsCutShortIsToldFromOneWhoseLastPictureLasts) {
  const Clip clip(folder / "clip.mp4", 2);
  ffmpeg({"-i", clip.path, "-c", "copy", folder / "whole.mkv"});
  const std::string whole = read_file(folder / "whole.mkv");
  write_file(folder / "cut.mkv", whole.substr(0, whole.size() / 2));
  ffmpeg({"-i", clip.path, "-an", "-vf", "fps=1", folder / "slides.mp4"});
  for (const std::string name : {"cut.mkv", "whole.mkv", "slides.mp4"}) {
    Player player(open(folder / name), kSize, {}, {.paused = false, .speed = 2});
    ASSERT_TRUE(eventually([&] { return player.transport().ended; }));
    const std::string warning = player.take_warning().value_or("");
    EXPECT_EQ(warning.find("is cut short") != std::string::npos, name == "cut.mkv") << name << warning;
  }
}

}  // namespace
}  // namespace sandreel::test
