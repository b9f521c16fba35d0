// Streams, cameras, links and lists, as they play.
#include <csignal>

#include "kit/dump.hpp"
#include "kit/sources.hpp"
#include "kit/viewing.hpp"
#include "libav/feed.hpp"
#include "media/stream_player.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

std::string window_title() { return output_of({"xdotool", "getactivewindow", "getwindowname"}); }

bool comes_to_play(const std::string& name) {
  return eventually([&] { return window_title().starts_with(name); });
}

/// Writes the clip to a named pipe, in real time if `live`.
Process write_to_pipe(const Clip& clip, const std::string& pipe, bool live) {
  output_of({"mkfifo", pipe});
  return Process(Words{"ffmpeg", "-v", "error", "-y"} + (live ? Words{"-re"} : Words{}) +
                 Words{"-i", clip.path, "-c:v", "rawvideo", "-c:a", "pcm_s16le", "-f", "nut", pipe});
}

TEST(Streaming, ALiveStreamShowsItsNewestFrameAfterABacklogAPauseAndAStall) {
  const SoundServer sound;
  const Folder folder;
  const Clip clip(folder / "clip.mp4", 12);
  const Process writer = write_to_pipe(clip, folder / "pipe", true);
  const Video video = open_video(open_media(folder / "pipe"));
  sleep_seconds(0.7);
  StreamPlayer player(video, {160, 120}, {});
  const auto shown = [&] {
    const Transport now = player.transport();
    const std::optional<Frame> frame = player.frames_at(now.epoch, now.time).shown;
    return frame ? clip.time_of(bright_part(*frame->picture).centre.x) : -1;
  };
  // Playing on from where it was would never catch up.
  const auto catches_up = [&] {
    const Feed& feed = *video.file.feed;
    return eventually([&] { return feed.progress().newest - shown() < 0.25; }) && !feed.progress().ended;
  };
  const auto pause = [&](bool on) { player.control([=](PlayControls& controls) { controls.paused = on; }); };
  pause(false);
  EXPECT_TRUE(catches_up());
  EXPECT_TRUE(player.transport().live);
  pause(true);
  sleep_seconds(0.1);
  const double held = shown();
  sleep_seconds(0.7);
  EXPECT_EQ(shown(), held);
  pause(false);
  EXPECT_TRUE(catches_up());
  writer.signal(SIGSTOP);
  EXPECT_TRUE(eventually([&] { return player.take_warning().has_value(); }));
  const double stalled = shown();
  writer.signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return shown() > stalled + 2; }));
  EXPECT_TRUE(catches_up());
}

TEST_F(Viewing, AFileInAPipePlaysInRealTimeAndIsRecordedWithItsSound) {
  const Clip clip(folder / "clip.mp4", 3);
  const Process writer = write_to_pipe(clip, folder / "pipe", false);
  const Process speaker = SoundServer::record();
  start({"pipe", "--exit-at-end", "--record", "take.mp4", "--dump", "dump", "--no-panel"});
  ASSERT_TRUE(sand_appears());
  xdotool({"key", "Right", "bracketright", "e"});
  expect_clean_exit();
  const std::vector<Readback> dump = parse_dump(read_file(folder / "dump"));
  ASSERT_EQ(dump.size(), 90U);
  EXPECT_NEAR(clip.time_of(centre_of(dump[60]).x), 2, 0.15);
  for (const std::vector<double>& beeps : {onsets(speaker.out()), beeps_in(folder / "take.mp4")}) {
    ASSERT_EQ(beeps.size(), 3U);
    EXPECT_NEAR(beeps[2] - beeps[0], 2, 0.1);
  }
  EXPECT_NEAR(beeps_in(folder / "take.mp4")[1], 1.5, 0.15);
}

TEST_F(Viewing, ACameraPlaysMirroredAndIsRecordedButNotExported) {
  start({"video0"}, camera_at(folder / "video0"));
  ASSERT_TRUE(eventually([] { return sand().fraction > 0.15F && sand().centre.x > 1; })) << viewer->err();
  xdotool({"key", "r", "e", "sleep", "0.5"});
  EXPECT_TRUE(says("cannot be read again"));
  EXPECT_THAT(quit_in_time().err, HasSubstr("recorded"));
}

TEST_F(Viewing, ALinkLoadsInTheOpenWindowIsCancelledAndOthersArePastedAndDropped) {
  const Clip clip(folder / "clip.mp4", 10);
  std::filesystem::copy_file(clip.path, folder / "other.mp4");
  const Server server(folder);
  start({server.link("silent/clip.mp4")});
  ASSERT_TRUE(eventually([] { return bright_part(Screen::photograph(0, 550, {300, 45})).fraction > 0.01F; }));
  press("Escape");
  EXPECT_TRUE(says("cancelled"));
  drop(server.link("parts/absent.mp4"));
  EXPECT_TRUE(says("404"));
  write_file(folder / "copied", " " + server.link("parts/clip.mp4") + "\n");
  const Process clipboard({"xclip", "-quiet", "-selection", "clipboard", folder / "copied"});
  ASSERT_TRUE(eventually([] { return run({"xclip", "-o", "-selection", "clipboard"}).status == 0; }));
  press("ctrl+v");
  ASSERT_TRUE(sand_appears());
  press("Right");
  EXPECT_TRUE(shows_time(clip, 6.5));
  EXPECT_THAT(copied_call(), HasSubstr("render " + server.link("parts/clip.mp4") + " "));
  drop(server.link("whole/other.mp4"));
  EXPECT_TRUE(comes_to_play("other.mp4"));
  drop(server.link("silent/clip.mp4"));
  EXPECT_EQ(quit_in_time().status, 0);
  start({server.link("parts/absent.mp4")});
  EXPECT_EQ(viewer->wait().status, 1);
}

TEST_F(Viewing, AFolderPlaysInTurnPastBadFilesWithTheSameSandAndOneRecording) {
  const Clip clip(folder / "clip.mp4", 1);
  std::filesystem::create_directory(folder / "list");
  write_file(folder / "list/0.mp4", "nothing");
  ffmpeg({"-i", clip.path, "-an", "-vf", "reverse", folder / "list/1.mp4"});
  write_file(folder / "list/2.mp4", "");
  ffmpeg({"-i", clip.path, "-vf", "crop=100:120:0:0", folder / "list/10.mkv"});
  start({"list", "--exit-at-end", "--record", "take.mp4", "--dump", "dump", "--set", "population=fixed"});
  const Outcome outcome = viewer->wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("skipped list/0.mp4"), HasSubstr("skipped list/2.mp4")));
  const std::vector<Readback> dump = parse_dump(read_file(folder / "dump"));
  ASSERT_GE(dump.size(), 60U);
  EXPECT_NEAR(dump.back().aspect, 100.0 / 120, 0.01);
  EXPECT_LE(*ids_of(dump.back()).begin(), *ids_of(dump.front()).rbegin());
  EXPECT_EQ(beeps_in(folder / "take.mp4").size(), 1U);
  EXPECT_EQ(run_sandreel({folder / "list", "--force", "--record", folder / "list/10.mkv"}).status, 1);
}

TEST_F(Viewing, KeysMoveThroughAListThatWasGivenOrDropped) {
  const Clip clip(folder / "a.mp4", 10);
  std::filesystem::copy_file(clip.path, folder / "[b,c]");
  write_file(folder / "bad.mp4", "nothing");
  start({"a.mp4", "bad.mp4", "--mute", "[b,c]"});
  ASSERT_TRUE(sand_appears());
  for (const auto& [keys, name] : {std::pair{Words{"less", "greater"}, "[b,c]"},
                                   {{"greater", "less"}, "a.mp4"},
                                   {{"L", "less"}, "[b,c]"}}) {
    xdotool(Words{"key"} + keys);
    ASSERT_TRUE(comes_to_play(name)) << viewer->err();
  }
  std::filesystem::copy_file(clip.path, folder / "d.mp4");
  drop(clip.path + "\n" + folder / "d.mp4");
  ASSERT_TRUE(comes_to_play("a.mp4"));
  press("greater");
  EXPECT_TRUE(comes_to_play("d.mp4"));
  quit();
}

}  // namespace
}  // namespace sandreel::test
