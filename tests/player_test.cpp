#include "media/player.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <future>

#include "kit/desktop.hpp"
#include "kit/media.hpp"
#include "kit/pictures.hpp"
#include "libav/feed.hpp"
#include "media/frame_reader.hpp"
#include "media/open.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

constexpr Size kSize{160, 120};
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

  /// The picture that is due now, as the time in the clip that it shows; or -1.
  static double time_shown(Player& player, const Clip& clip) {
    const Transport now = player.transport();
    const std::optional<Frame> frame = player.frames_at(now.epoch, now.time).shown;
    return frame ? clip.time_of(bright_part(*frame->picture).centre.x) : -1;
  }

  /// Checks several files at once, as each takes real time.
  void for_each_file(const Words& names, const std::function<void(const std::string&)>& check) const {
    std::vector<std::future<void>> checks;
    for (const std::string& name : names) {
      checks.push_back(std::async(std::launch::async, [&] {
        SCOPED_TRACE(name);
        check(folder / name);
      }));
    }
    for (std::future<void>& each : checks) each.get();
  }

  /// Writes the clip to the named pipe "pipe".
  [[nodiscard]] Process write_to_pipe(const Clip& clip, const Words& reading, const Words& codecs) const {
    output_of({"mkfifo", folder / "pipe"});
    return Process(Words{"ffmpeg", "-v", "error", "-y"} + reading + Words{"-i", clip.path} + codecs +
                   Words{"-f", "nut", folder / "pipe"});
  }

  SoundServer sound;
  Folder folder;
};

TEST_F(Playing, LibmpvGivesEveryFrameOfARenderAtItsTime) {
  const Clip clip(folder / "clip.mp4", 1);
  ffmpeg({"-i",
          clip.path,
          "-c",
          "copy",
          "-metadata:s:v",
          "rotate=90",
          folder / "rotated.mp4",  //
          "-c:v",
          "copy",
          "-af",
          "atrim=0:0.3",
          folder / "short-sound.mp4",  //
          "-an",
          "-vf",
          "select='lt(t,0.5)+not(mod(n,5))'",
          "-fps_mode",
          "vfr",
          "-live",
          "1",
          folder / "silent.mkv"});
  for_each_file({"rotated.mp4", "short-sound.mp4", "silent.mkv"}, [](const std::string& path) {
    const Video video = open(path);
    const Size size = analysis_size(video, 360);
    Player player(video, size, {}, kPlaying);
    const double began = wall_time();
    const std::vector<Frame> played = play_through(player);
    EXPECT_GT(wall_time() - began, 0.8);
    FrameReader reader(video, size, 0);
    for (const Frame& frame : played) {
      const Frame decoded = reader.next().value();
      ASSERT_EQ(frame.time, decoded.time);
      ASSERT_TRUE(frame.picture->pixels == decoded.picture->pixels) << frame.time;
    }
    EXPECT_FALSE(reader.next());
  });
}

TEST_F(Playing, TransparencyAndColoursAreThoseOfARender) {
  const Clip clip(folder / "clip.mp4", 0.5);
  const std::string clear =
      "format=gray,split[a][b];[a]format=rgba[c];[c][b]alphamerge,lut=a=255:enable='lt(n,3)'";
  ffmpeg(
      {"-i", clip.path, "-vf", clear, "-c:v", "libvpx-vp9", "-deadline", "realtime", folder / "late.webm"});
  const Video video = open(folder / "late.webm");
  Player player(video, kSize, {}, kPlaying);
  const std::vector<Frame> played = play_through(player);
  ASSERT_EQ(played.size(), 15U);
  FrameReader reader(video, kSize, 0);
  for (const Frame& frame : played) {
    const Frame decoded = reader.next().value();
    EXPECT_TRUE(frame.colour->pixels == decoded.colour->pixels) << frame.time;
    ASSERT_EQ(frame.shape != nullptr, frame.time > 0.09) << frame.time;
    EXPECT_TRUE(!frame.shape || frame.shape->pixels == decoded.shape->pixels) << frame.time;
  }
}

TEST_F(Playing, AStillKeepsItsShape) {
  output_of(
      {"convert", "-size", "320x240", "xc:none", "-draw", "circle 100,120 100,60", folder / "logo.png"});
  Player player(open(folder / "logo.png"), kSize, {}, kPlaying);
  ASSERT_TRUE(reaches(player, 0.2));
  EXPECT_NEAR(bright_part(*player.frames_at(0, 0.2).shown.value().shape).centre.x, 100 / 240.0, 0.01);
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
  sleep_seconds(0.3);
  EXPECT_EQ(player.transport().time, paused_at);
  control(player, kPlaying);
  EXPECT_NEAR(time_at_beep(player, speaker), 1.5, kTolerance);

  ASSERT_TRUE(reaches(player, 1.8));
  player.seek(5.1);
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
  player.seek(5.1);
  EXPECT_NEAR(time_at_beep(player, speaker), 5.5, 0.09);
  EXPECT_EQ(player.frames_at(1, 5.5).shown.value().time, 4);
}

TEST_F(Playing, TheSoundBeforeALatePictureIsPlayed) {
  const Clip clip(folder / "clip.mp4", 3);
  ffmpeg({"-i", clip.path, "-vf", "trim=1.5:2", "-t", "2", "-fps_mode", "passthrough", "-c:a", "flac",
          folder / "late.mkv"});
  const Process speaker = SoundServer::record();
  Player player(open(folder / "late.mkv"), kSize, {}, kPlaying);
  EXPECT_NEAR(time_at_beep(player, speaker), 0.5, 0.09);
  EXPECT_EQ(player.frames_at(0, 0.5).shown.value().picture, nullptr);
  EXPECT_EQ(play_through(player).size(), 15U);
}

TEST_F(Playing, AStormOfSeeksInAwkwardFilesEndsInThePictureOfTheLast) {
  const Clip clip(folder / "clip.mp4", 8);
  ffmpeg({"-i", clip.path, "-g", "300", "-preset", "veryfast", folder / "far.ts"});
  ffmpeg({"-i", folder / "far.ts", "-c", "copy", folder / "far.h264"});
  ffmpeg({"-ss", "0.5", "-i", clip.path, "-c", "copy", folder / "trimmed.mp4"});
  joined(clip, folder / "joined.vob", 3, "0");
  holed(clip, folder / "holed.mp4");
  for_each_file(
      {"far.ts", "far.h264", "trimmed.mp4", "joined.vob", "holed.mp4"}, [](const std::string& path) {
        const Video video = open(path);
        Player player(video, kSize, {}, {});
        for (int seek = 0; seek < 20; ++seek) {
          control(player, {.paused = seek == 19 || hash_unit(seek, 2) < 0.5F});
          player.seek(seek == 19 ? 7 : 8 * hash_unit(seek, 0));
          sleep_seconds(0.04 * hash_unit(seek, 1));
        }
        std::optional<Frame> shown;
        ASSERT_TRUE(
            eventually([&] { return (shown = player.frames_at(20, 7 + kSameTime).shown).has_value(); }));
        EXPECT_TRUE(shown.value().picture->pixels ==
                    FrameReader(video, kSize, 7).next().value().picture->pixels);
        EXPECT_EQ(player.take_failure(), std::nullopt);
      });
}

TEST_F(Playing, JoinsAndGapsInTheSoundLeaveThePictureSteadyAndInStep) {
  const Clip clip(folder / "clip.mp4", 2);
  ffmpeg({"-i", clip.path, "-c:v", "copy", "-af", "aselect='between(t,0.2,0.4)+gte(t,1.2)'", "-c:a", "aac",
          folder / "gaps.mkv"});
  for (const std::string& path : {folder / "gaps.mkv", joined(clip, folder / "jump.ts", 1, "5000")}) {
    SCOPED_TRACE(path);
    const Process speaker = SoundServer::record();
    Player player(open(path), kSize, {}, kPlaying);
    ASSERT_TRUE(reaches(player, 0.3));
    const double offset = wall_time() - player.transport().time;
    for (const double time : {0.6, 0.9, 1.2}) {
      ASSERT_TRUE(reaches(player, time));
      EXPECT_NEAR(wall_time() - player.transport().time, offset, 0.09) << time;
      EXPECT_NEAR(time_shown(player, clip), player.transport().time, 0.09);
    }
    EXPECT_NEAR(time_at_beep(player, speaker), 1.5, 0.09);
    ASSERT_TRUE(eventually([&] { return player.transport().ended; }));
    EXPECT_NEAR(player.transport().time, 2, 0.15);
    EXPECT_EQ(player.take_warning(), std::nullopt);
  }
}

TEST_F(Playing, DamageIsNamedAndPassedOverWithOrWithoutSound) {
  Clip clip(folder / "clip.mp4", 4);
  for (const char* name : {"holed.mp4", "holed.mkv", "holed.ts"}) holed(clip, folder / name);
  ffmpeg({"-i", clip.path, "-an", "-c", "copy", folder / "whole.mp4"});
  clip.path = folder / "whole.mp4";
  holed(clip, folder / "silent.mp4");
  for_each_file({"holed.mp4", "holed.mkv", "holed.ts", "silent.mp4"}, [&](const std::string& path) {
    Player player(open(path), kSize, {}, {.paused = false, .speed = 2});
    ASSERT_TRUE(eventually([&] { return player.transport().ended; }));
    EXPECT_NEAR(time_shown(player, clip), 4, 0.15);
    EXPECT_THAT(player.take_warning().value_or(""), HasSubstr(path + " is damaged from 0:01"));
  });
}

TEST_F(Playing, AFileThatIsCutShortIsToldFromOneWhoseLastPictureLasts) {
  const Clip clip(folder / "clip.mp4", 2);
  ffmpeg({"-i", clip.path, "-c", "copy", folder / "whole.mkv", "-an", "-vf", "fps=1", folder / "slides.mp4"});
  const std::string whole = read_file(folder / "whole.mkv");
  write_file(folder / "cut.mkv", whole.substr(0, whole.size() / 2));
  for_each_file({"cut.mkv", "whole.mkv", "slides.mp4"}, [](const std::string& path) {
    Player player(open(path), kSize, {}, {.paused = false, .speed = 2});
    ASSERT_TRUE(eventually([&] { return player.transport().ended; }));
    const std::string warning = player.take_warning().value_or("");
    EXPECT_EQ(warning.find("is cut short") != std::string::npos, path.ends_with("cut.mkv")) << warning;
  });
}

TEST_F(Playing, AFileThatVanishesPlaysOn) {
  const Clip clip(folder / "clip.mp4", 8);
  Player player(open(clip.path), kSize, {}, kPlaying);
  std::filesystem::remove(clip.path);
  player.seek(6);
  ASSERT_TRUE(reaches(player, 6.1));
  EXPECT_NEAR(time_shown(player, clip), player.transport().time, 0.1);
}

TEST_F(Playing, HiddenItPlaysItsSoundToTheEndWithNoPictures) {
  const Clip clip(folder / "clip.mp4", 2);
  const Process speaker = SoundServer::record();
  Player player(open(clip.path), kSize, {.start = 1}, {.paused = false, .hidden = true});
  EXPECT_NEAR(time_at_beep(player, speaker), 1.5, 0.09);
  EXPECT_THAT(play_through(player), testing::IsEmpty());
  EXPECT_NEAR(player.transport().time, 2, 0.15);
}

TEST_F(Playing, AFileInAPipeWaitsAndKeepsItsPlaceWhenTheSoundIsDelayed) {
  const Clip clip(folder / "clip.mp4", 16);
  const Process writer = write_to_pipe(clip, {}, {"-c", "copy"});
  const Process speaker = SoundServer::record();
  const Video video = open(folder / "pipe");
  Player player(video, kSize, {.end = 2.2}, kPlaying);
  EXPECT_NEAR(time_at_beep(player, speaker), 0.5, 0.09);
  EXPECT_GT(lead(player), 0.45);
  EXPECT_FALSE(video.file.feed->progress().ended);
  ASSERT_TRUE(reaches(player, 1));
  control(player, {.paused = false, .sound_delay = 0.3});
  EXPECT_NEAR(time_at_beep(player, speaker), 1.8, 0.09);
  EXPECT_NEAR(time_shown(player, clip), player.transport().time, 0.1);
  ASSERT_TRUE(eventually([&] { return player.transport().ended; }));
  control(player, kPlaying);
  EXPECT_TRUE(player.transport().ended) << "it cannot start again";
  EXPECT_EQ(player.take_warning(), std::nullopt);
}

TEST_F(Playing, AStillSeeksInItsSoundAndEndsWithItButAVideoEndsWithItsPictures) {
  const Clip clip(folder / "clip.mp4", 0.5);
  const Clip sound_of(folder / "long.mp4", 20);
  const Process speaker = SoundServer::record();
  const auto dubbed = [&](InputRequest request) {
    request.sound = sound_of.path;
    return open_requested(request, MediaFile{}.cancelled);
  };
  Player still(dubbed({.title = Title{"A"}}), kSize, {}, {});
  still.seek(19);
  control(still, kPlaying);
  EXPECT_NEAR(time_at_beep(still, speaker), 19.5, 0.15);
  ASSERT_TRUE(eventually([&] { return still.transport().ended; }));
  EXPECT_NEAR(still.transport().time, 20, 0.15);
  EXPECT_TRUE(still.frames_at(still.transport().epoch, 20).shown.value().picture);
  EXPECT_EQ(still.take_warning(), std::nullopt);

  Player video(dubbed({clip.path}), kSize, {}, kPlaying);
  EXPECT_EQ(play_through(video).size(), 15U);
  EXPECT_LT(video.transport().time, 1);
}

TEST_F(Playing, TheBeatsOfALiveStreamAreHeardAsTheyCome) {
  const Clip clip(folder / "clip.mp4", 16);
  const Process writer = write_to_pipe(clip, {"-re"}, {"-c:v", "rawvideo", "-c:a", "pcm_s16le"});
  Player player(open(folder / "pipe"), kSize, {}, kPlaying);
  ASSERT_TRUE(eventually([&] { return player.transport().live && player.transport().running; }));
  double time = player.transport().time;
  ASSERT_TRUE(eventually([&] {
    const double now = player.transport().time;
    return now > time && player.sound(std::exchange(time, now), now).beat > 0.5F;
  }));
  EXPECT_NEAR(std::fmod(time, 1), 0.6, 0.12);
}

TEST_F(Playing, ALivePictureWaitsForASlowSoundDevice) {
  write_file(folder / "alsoft.conf", "period_size=1024\nperiods=16\n");
  const Clip clip(folder / "clip.mp4", 16);
  const Process writer = write_to_pipe(clip, {"-re"}, {"-c:v", "rawvideo", "-c:a", "pcm_s16le"});
  set_variable("ALSOFT_CONF", folder / "alsoft.conf");
  const Video video = open(folder / "pipe");
  const Process speaker = SoundServer::record();
  Player player(video, kSize, {}, kPlaying);
  ASSERT_TRUE(eventually([&] { return player.transport().live; }));
  (void)time_at_beep(player, speaker);
  EXPECT_NEAR(std::fmod(time_at_beep(player, speaker), 1), 0.6, 0.1);
  // One late packet takes a whole frame off a reading, so the median is judged.
  std::array<double, 15> waits{};
  for (double& wait : waits) {
    wait = video.file.feed->progress().newest - time_shown(player, clip);
    sleep_seconds(0.04);
  }
  std::ranges::sort(waits);
  EXPECT_GT(waits[waits.size() / 2], 0.2);
}

TEST_F(Playing, ALiveStreamIsHeardAndShowsItsNewestFrameAfterABacklogAPauseAndAStall) {
  const Clip clip(folder / "clip.mp4", 16);
  const Process writer = write_to_pipe(clip, {"-re"}, {"-c:v", "rawvideo", "-c:a", "pcm_s16le"});
  const Video video = open(folder / "pipe");
  const Feed& feed = *video.file.feed;
  ASSERT_TRUE(eventually([&] { return feed.progress().newest > 0.5; }));
  const Process speaker = SoundServer::record();
  Player player(video, kSize, {}, kPlaying);
  const auto shown = [&] { return time_shown(player, clip); };
  // Playing on from where it was would never catch up.
  const auto catches_up = [&] {
    return eventually([&] { return feed.progress().newest - shown() < 0.25; }) && !feed.progress().ended;
  };
  EXPECT_TRUE(catches_up());
  EXPECT_TRUE(player.transport().live);
  EXPECT_NEAR(std::fmod(time_at_beep(player, speaker), 1), 0.65, 0.15) << "a little after its picture";
  control(player, {.paused = true});
  ASSERT_TRUE(eventually([&] { return feed.progress().newest > player.transport().time + 0.3; }));
  const double held = shown();
  ASSERT_TRUE(eventually([&] { return feed.progress().newest > held + 0.7; }));
  EXPECT_EQ(shown(), held);
  control(player, kPlaying);
  EXPECT_TRUE(catches_up());
  writer.signal(SIGSTOP);
  EXPECT_TRUE(eventually([&] { return player.take_warning().has_value(); }));
  const double stalled = shown();
  writer.signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return shown() > stalled + 2; }));
  EXPECT_TRUE(catches_up());
}

}  // namespace
}  // namespace sandreel::test
