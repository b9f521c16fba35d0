// Cameras, links and lists, as they play in the window.
#include <filesystem>

#include "kit/dump.hpp"
#include "kit/matchers.hpp"
#include "kit/pages.hpp"
#include "kit/show.hpp"
#include "kit/sources.hpp"
#include "kit/viewing.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

std::string window_title() { return output_of({"xdotool", "getactivewindow", "getwindowname"}); }

bool comes_to_play(const std::string& name) {
  return eventually([&] { return window_title().starts_with(name); });
}

TEST_F(Viewing, ACameraPlaysMirroredAndIsRecordedButNotExported) {
  start({"video0"}, camera_at(folder / "video0"));
  ASSERT_TRUE(eventually([] { return sand().fraction > 0.15F && sand().centre.x > 1; })) << viewer->err();
  xdotool({"key", "r", "e"});
  EXPECT_TRUE(says("cannot be read again"));
  ASSERT_TRUE(eventually([&] { return !made(".mp4").empty(); }));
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
  xdotool({"key", "Right", "Right"});
  EXPECT_TRUE(eventually([&] { return time_shown(clip) > 9; }));
  EXPECT_THAT(copied_call(), HasSubstr("render " + server.link("parts/clip.mp4") + " "));
  drop(server.link("whole/other.mp4"));
  EXPECT_TRUE(comes_to_play("other.mp4"));
  drop(server.link("silent/clip.mp4"));
  EXPECT_EQ(quit_in_time().status, 0);
  start({server.link("parts/absent.mp4")});
  EXPECT_EQ(viewer->wait().status, 1);
}

TEST_F(Viewing, APagePlaysWithItsSoundSeeksAndIsExportedAndItsSecretsStayInTheSession) {
  const Clip clip(folder / "clip.mp4", 10);
  const Server server(folder);
  const std::string link = server.link("locked/" + two_files(clip, folder, site_codecs(1)));
  const Process speaker = SoundServer::record();
  start({std::string(link).insert(7, "ann:s3cr@t@") + "?token=t0k3n", "--preset", "sand"},
        {"HOME=" + folder / ""});
  ASSERT_TRUE(sand_appears()) << viewer->err();
  EXPECT_TRUE(eventually([&] { return !onsets(speaker.out()).empty(); }));
  xdotool({"key", "space", "Right"});
  EXPECT_TRUE(eventually([&] { return time_shown(clip) > 5; }));
  xdotool({"key", "l", "space", "sleep", "1.2", "key", "l", "space", "e"});
  ASSERT_TRUE(says("exported"));
  EXPECT_FALSE(beeps_in(made(".mp4").at(0)).empty());
  EXPECT_THAT(copied_call(), HasSubstr("render " + link + " "));
  const std::string title = window_title();
  quit();
  EXPECT_THAT(title + viewer->err(), testing::Not(has_match("s3cr|t0k3n")));
  EXPECT_THAT(output_of({"sh", "-c", R"(grep -rlE 's3cr|t0k3n' "$XDG_CONFIG_HOME" "$0")", folder / ""}),
              testing::MatchesRegex("[^\n]*session/last.toml\n"));
}

TEST_F(Viewing, AFolderPlaysInTurnPastBadFilesWithTheSameSandAndOneRecording) {
  const Clip clip(folder / "clip.mp4", 1);
  std::filesystem::create_directory(folder / "list");
  write_file(folder / "list/0.mp4", "nothing");
  ffmpeg({"-i", clip.path, "-an", "-vf", "reverse", folder / "list/1.mp4"});
  write_file(folder / "list/2.mp4", "");
  ffmpeg({"-i", clip.path, "-vf", "crop=100:120:0:0", folder / "list/10.mkv"});
  start({"list", "--exit-at-end", "--record", "take.mp4", "--dump", "dump", "--preset", "sand", "--set",
         "population=fixed"});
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
