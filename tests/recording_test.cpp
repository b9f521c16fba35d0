#include <csignal>
#include <filesystem>
#include <set>

#include "film/recorder.hpp"
#include "kit/viewing.hpp"
#include "platform/files.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;
using testing::SizeIs;

class Recording : public Viewing {
 protected:
  static double seconds_of(const std::string& path) {
    return static_cast<double>(frames_in(path, {16, 12}).size()) / 30;
  }

  Clip clip{folder / "clip.mp4", 10};
  std::string out = folder / "out.mp4";
};

TEST_F(Recording, KeysMakeFilesWhoseNamesNeverCollideWithOrWithoutThePanel) {
  start({clip.path, "--set", "palette=frost"});
  ASSERT_TRUE(sand_appears());
  xdotool({"key", "--delay", "200", "s", "s", "shift+s", "shift+r"});
  EXPECT_TRUE(eventually([] {
    return bright_part(Screen::photograph(700, 10, {90, 24})).fraction > 0.02F;
  })) << "the mark";
  xdotool({"sleep", "0.5", "key", "--delay", "100", "r", "r", "sleep", "0.5"});
  quit();  // which finishes the second recording
  std::multiset<std::string> widths;
  for (const std::string& path : made(".png") + made(".mp4")) {
    EXPECT_THAT(viewer->err(), HasSubstr(whole_path(path).string()));
    EXPECT_THAT(run_sandreel({"params", "--preset", path}).out, HasSubstr("palette = \"frost\""));
    EXPECT_GT(bright_part(frames_in(path, {160, 120}).at(0)).fraction, 0.02F);
    widths.insert(probe(path, "v:0", "codec_name") + probe(path, "v:0", "width"));
  }
  EXPECT_THAT(widths, testing::ElementsAre("h2641110", "h264800", "png1110", "png800", "png800"));
}

TEST_F(Recording, AfterAKillItPlaysUpToItsLastTwoSeconds) {
  start({clip.path, "--record", out});
  ASSERT_TRUE(plays_past(clip, 2.8));
  viewer->signal(SIGKILL);
  EXPECT_EQ(viewer->wait().status, 128 + SIGKILL);
  EXPECT_GT(seconds_of(out), 0.8);
  EXPECT_GE(beeps_in(out).size(), 1U);
}

TEST_F(Recording, AFullDiskIsReportedAndPlayGoesOn) {
  start({clip.path, "--record", out}, {"prlimit", "--fsize=1500000"});
  ASSERT_TRUE(says("out.mp4: File too large"));
  EXPECT_TRUE(plays_past(clip, time_shown(clip) + 0.5));
  press("q");
  EXPECT_EQ(viewer->wait().status, 1);
  EXPECT_GT(seconds_of(out), 0.4);
}

TEST_F(Recording, APlaceThatIsTakenOrCannotBeWrittenIsRefusedBeforePlay) {
  write_file(out, "precious");
  for (const auto& [path, cause] :
       {std::pair{out, "--force"}, {clip.path, "is the input"}, {folder / "no/x.mp4", "cannot write"}}) {
    const Outcome outcome = run_sandreel({clip.path, "--record", path});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(read_file(out), "precious");
}

TEST_F(Recording, AnExportIsWhatItsCommandLineRenders) {
  start({clip.path, "--set", "threshold=0.4", "--set", "auto_threshold=true", "--seed", "7"});
  ASSERT_TRUE(sand_appears());
  xdotool({"key", "l", "sleep", "0.7", "key", "l"});
  std::string call = copied_call();
  std::ranges::replace(call, '\\', '/');  // of a path of Windows', which sh would drop
  press("e");
  ASSERT_TRUE(says("exported 0."));
  ASSERT_THAT(made(".mp4"), SizeIs(1));
  output_of({"sh", "-c", SANDREEL_PROGRAM + call.substr(call.find(' ')) + " -o " + out});
  const auto digest = [](const std::string& path) { return ffmpeg({"-i", path, "-f", "md5", "-"}); };
  EXPECT_EQ(digest(made(".mp4")[0]), digest(out));
}

TEST_F(Recording, CancellingAnExportKeepsNothingAndQuittingKeepsWhatIsDone) {
  ffmpeg({"-i", clip.path, "-frames:v", "1", folder / "still.png"});
  start({"still.png", "--duration", "1:00:00"});
  ASSERT_TRUE(sand_appears());
  drag(kRecordTab);
  press("e");
  ASSERT_TRUE(eventually([&] { return !made(".part").empty(); }));
  drag(kCancelButton);
  EXPECT_TRUE(eventually([&] { return made("").empty(); }));
  sleep_seconds(0.3);
  press("e");
  ASSERT_TRUE(eventually(
      [&] { return !made(".part").empty() && std::filesystem::file_size(made(".part")[0]) > 2000; }));
  quit();
  ASSERT_THAT(made(""), SizeIs(1));
  EXPECT_THAT(viewer->err(), HasSubstr("exported the first"));
  EXPECT_GT(seconds_of(made(".mp4").at(0)), 0.3);
}

TEST(Recorder, WhatIsOnTheDiskPlaysBeforeTheFileIsFinished) {
  const Folder folder;
  const Clip clip(folder / "clip.mp4", 2);
  const auto sound = std::make_shared<const SoundSource>(SoundSource{open_media(clip.path), 1});
  for (const std::string& path : {folder / "out.mp4", folder / "out.mkv"}) {
    Recorder recorder({.path = path, .size = {64, 48}}, true);
    for (int frame = 0; frame < 90; ++frame) {
      recorder.add(100 + frame / 30.0, ColourPicture({64, 48}), {sound, frame / 30.0});
      sleep_seconds(0.005);  // or most would be dropped
    }
    EXPECT_TRUE(eventually([&] {
      return run({"ffprobe", "-v", "error", path}).status == 0 && beeps_in(path).size() == 2;
    })) << path;
    EXPECT_NE(probe(path, "v:0", "nb_read_packets"), "0");
  }
}

TEST(Recorder, AFileThatIsMovedMeanwhileIsFinishedWhereItWent) {
  const Folder folder;
  Recorder recorder({.path = folder / "out.mp4", .size = {64, 48}}, true);
  std::filesystem::rename(folder / "out.mp4", folder / "moved.mp4");
  for (int frame = 0; frame < 5; ++frame) recorder.add(100 + frame / 30.0, ColourPicture({64, 48}), {});
  EXPECT_THAT(recorder.wait().failure, HasSubstr("was moved"));
  EXPECT_EQ(probe(folder / "moved.mp4", "v:0", "nb_read_packets"), "5");
}

TEST(Recorder, AFirstCueThatIsALittleOffLeavesNoLastingError) {
  const Folder folder;
  const Clip clip(folder / "clip.mp4", 2);
  const auto sound = std::make_shared<const SoundSource>(SoundSource{open_media(clip.path), 1});
  for (const double off : {-0.018, 0.018}) {
    Recorder recorder({.path = folder / "out.mp4", .size = {64, 48}}, true);
    for (int frame = 0; frame < 30; ++frame) {
      recorder.add(100 + frame / 30.0, ColourPicture({64, 48}),
                   {sound, 0.7 + frame / 30.0 + (frame == 0 ? off : 0)});
    }
    EXPECT_THAT(beeps_in(recorder.wait().name), testing::ElementsAre(testing::DoubleNear(0.8, 0.003))) << off;
  }
}

TEST(Recorder, CountsTheFramesThatRepeatWhileThePictureShouldMove) {
  const Folder folder;
  Recorder recorder({.path = folder / "out.mp4", .size = {64, 48}}, false);
  for (const int frame : {0, 1, 5, 6, 20, 30})
    recorder.add(100 + (frame + 0.2 * std::min(frame, 1)) / 30, ColourPicture({64, 48}), {}, frame < 20);
  EXPECT_EQ(recorder.wait().repeated, 3);
}

TEST(Recorder, DropsAndCountsWhatTheEncoderCannotTakeAndKeepsTheTime) {
  const Folder folder;
  ColourPicture noise({640, 360});
  for (std::size_t k = 0; k < noise.pixels.size(); ++k)
    noise.pixels[k] = static_cast<std::uint32_t>(k * k * 2654435761U);
  Recorder recorder({.path = folder / "out.webm", .size = noise.size}, false);
  for (int frame = 0; frame < 90; ++frame) recorder.add(100 + frame / 30.0, noise, {});
  const Recorder::Report report = recorder.wait();
  EXPECT_EQ(report.failure, "");
  EXPECT_GT(report.dropped, 0);
  EXPECT_NEAR(report.seconds, 3, 1e-6);
  EXPECT_EQ(probe(report.name, "v:0", "nb_read_packets"), std::to_string(90 - report.dropped));
}

}  // namespace
}  // namespace sandreel::test
