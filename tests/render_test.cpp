#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "kit/dump.hpp"
#include "kit/media.hpp"
#include "kit/pictures.hpp"
#include "output/dump_writer.hpp"

namespace sandreel::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

class Render : public testing::Test {
 protected:
  static Words call(const std::string& video, const Words& arguments) {
    return Words{"env",    "-u",  "DISPLAY",     "-u",   "WAYLAND_DISPLAY", SANDREEL_PROGRAM,
                 "render", video, "--particles", "4000", "--size",          "160x120"} +
           arguments;
  }
  static Outcome render(const std::string& video, const Words& arguments) {
    return run(call(video, arguments));
  }

  std::string convert(const std::string& name, const Words& arguments) {
    ffmpeg(Words{"-i", clip.path} + arguments + Words{folder / name});
    return folder / name;
  }

  /// Renders a video that shows the clip, and checks each frame's particles and the sound against it.
  void expect_clip(const std::string& video, double start, int frames, const Words& arguments = {},
                   double rate = 30) {
    SCOPED_TRACE(video);
    const Outcome outcome = render(video, Words{"--dump", "-", "-o", out, "--force"} + arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::vector<Snapshot> dump = parse_dump(outcome.out);
    ASSERT_EQ(count_of(dump), frames);
    EXPECT_EQ(probe(out, "v:0", "nb_read_packets"), std::to_string(frames));
    for (int frame = 0; frame < frames; ++frame) {
      ASSERT_NEAR(dump[frame].aspect, kAspect, 0.005);
      ASSERT_NEAR(centre_of(dump[frame]).x, clip.disc_x(start + frame / rate), 0.005) << frame;
      ASSERT_NEAR(centre_of(dump[frame]).y, Clip::kHeight, 0.005) << frame;
    }
  }

  Folder folder;
  Clip clip{folder / "clip.mp4", 2};
  std::string out = folder / "out.mp4";
};

TEST_F(Render, DrawsEveryFrameWithTheOriginalSoundAndNoDisplay) {
  expect_clip(clip.path, 0, 60);
  EXPECT_EQ(probe(out, "v:0", "codec_name"), "h264");
  EXPECT_EQ(probe(out, "v:0", "color_space"), "bt709");
  const auto sound_of = [](const std::string& path) {
    return ffmpeg({"-i", path, "-vn", "-c", "copy", "-f", "adts", "-"});
  };
  EXPECT_TRUE(sound_of(out) == sound_of(clip.path));
  EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.5, 0.003), DoubleNear(1.5, 0.003)));

  GreyPicture picture({160, 120});
  std::ranges::copy(
      ffmpeg({"-ss", "1", "-i", out, "-frames:v", "1", "-pix_fmt", "gray", "-f", "rawvideo", "-"}),
      picture.pixels.begin());
  const Bright sand = bright_part(picture);
  EXPECT_NEAR(sand.centre.x, clip.disc_x(1), 0.008);
  EXPECT_NEAR(sand.centre.y, Clip::kHeight, 0.008);
  EXPECT_NEAR(sand.share, 3.14159 * Clip::kRadius * Clip::kRadius / kAspect, 0.01);
}

TEST_F(Render, ARangeOpensOnAFormedPictureWithItsOwnSound) {
  expect_clip(clip.path, 1.2, 15, {"--start", "0:01.2", "--duration", "0.5"});
  EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.3, 0.003)));
  expect_clip(clip.path, 1.2, 24, {"--start", "1.18"});
}

TEST_F(Render, ALookaheadAimsAtLaterFramesFromAnyStartUntilThereAreNoMore) {
  for (const int start : {0, 1}) {
    const Outcome outcome =
        render(clip.path, {"--dump", "-", "--set", "lookahead=0.3", "--start", std::to_string(start)});
    const std::vector<Snapshot> dump = parse_dump(outcome.out);
    ASSERT_EQ(count_of(dump), 60 - 30 * start) << outcome.err;
    EXPECT_NEAR(centre_of(dump[0]).x, clip.disc_x(start), 0.005);
    // The aim is 0.3 s ahead when a step begins, and stands still during it.
    for (int frame = 3; frame < count_of(dump); ++frame) {
      ASSERT_NEAR(centre_of(dump[frame]).x, clip.disc_x(std::min(30 * start + frame + 8, 59) / 30.0), 0.005)
          << frame;
    }
  }
}

TEST_F(Render, AnotherFrameRateIsSimulated) {
  expect_clip(clip.path, 0, 50, {"--fps", "50", "--duration", "1"}, 50);
}

TEST_F(Render, RotationAndPixelShapeAreObeyed) {
  for (const auto& [filter, angle] :
       {std::pair{"transpose=clock", "90"}, {"hflip,vflip", "180"}, {"transpose=cclock", "270"}}) {
    ffmpeg({"-i", convert("turned.mp4", {"-vf", filter}), "-c", "copy", "-metadata:s:v",
            std::string("rotate=") + angle, folder / "tagged.mp4"});
    expect_clip(folder / "tagged.mp4", 0, 60);
  }
  expect_clip(convert("anamorphic.mkv", {"-vf", "scale=120:120,setsar=4/3", "-an"}), 0, 60);
  EXPECT_EQ(probe(out, "a:0", "codec_name"), "");
}

TEST_F(Render, SoundThatPlayersWouldRefuseIsConvertedInStep) {
  expect_clip(convert("surround.mkv", {"-c:v", "copy", "-ac", "6", "-c:a", "flac"}), 0, 60);
  EXPECT_EQ(probe(out, "a:0", "channels"), "2");
  EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.5, 0.003), DoubleNear(1.5, 0.003)));
}

TEST_F(Render, AStillPictureLastsForTheDuration) {
  const Outcome outcome =
      render(convert("still.png", {"-frames:v", "1"}), {"--dump", "-", "--duration", "0.5"});
  EXPECT_EQ(parse_dump(outcome.out).size(), 15U);
}

TEST_F(Render, ANameIsOnlyAName) {
  const std::string odd = folder / "東方 it's 100%d 12:30.MP4";
  std::filesystem::rename(clip.path, folder / "av:x %03d");
  EXPECT_EQ(render(folder / "av:x %03d", {"-o", odd, "--duration", "0.2"}).status, 0);
  EXPECT_EQ(probe(odd, "v:0", "nb_read_packets"), "6");
}

TEST_F(Render, ABadFileGivesOneLineAndStatus1AndLeavesNothing) {
  write_file(folder / "empty.mp4", "");
  write_file(folder / "page.mp4", "<html><body>Not found</body></html>");
  write_file(folder / "no-index.mp4", read_file(clip.path).substr(0, 3000));
  write_file(folder / "list.mp4", "ffconcat version 1.0\nfile clip.mp4\n");
  std::filesystem::create_directory(folder / "folder.mp4");
  convert("sound.m4a", {"-vn"});
  const Words before = folder.names();
  for (const auto& [name, cause] : {std::pair{"missing.mp4", "No such file"},
                                    {"empty.mp4", "is empty"},
                                    {"page.mp4", "web page"},
                                    {"no-index.mp4", "no index"},
                                    {"list.mp4", "playlist"},
                                    {"folder.mp4", "is a folder"},
                                    {"sound.m4a", "has no video"}}) {
    for (const Outcome& outcome : {render(folder / name, {"-o", out}), run_sandreel({folder / name})}) {
      EXPECT_EQ(outcome.status, 1) << name;
      EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(name), HasSubstr(cause)));
      EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    }
  }
  EXPECT_EQ(folder.names(), before);
}

TEST_F(Render, AFileThatIsCutShortGivesWhatIsThereAndAWarning) {
  const std::string whole = read_file(convert("whole.mkv", {"-c", "copy"}));
  write_file(folder / "cut.mkv", whole.substr(0, whole.size() / 2));
  const Outcome outcome = render(folder / "cut.mkv", {"-o", out});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("cut short"));
  EXPECT_GT(std::stoi(probe(out, "v:0", "nb_read_packets")), 10);
}

TEST_F(Render, NothingOfTheUsersIsReplaced) {
  write_file(out, "precious");
  const std::string input = read_file(clip.path);
  std::filesystem::create_symlink(clip.path, folder / "link.mp4");
  EXPECT_THAT(render(clip.path, {"-o", out}).err, HasSubstr("--force"));
  EXPECT_THAT(render(clip.path, {"--dump", out}).err, HasSubstr("--force"));
  EXPECT_THAT(render(clip.path, {"-o", folder / "link.mp4", "--force"}).err, HasSubstr("is the input"));
  EXPECT_THAT(render(clip.path, {"-o", out, "--force", "--start", "9"}).err, HasSubstr("past its end"));
  EXPECT_THAT(render(clip.path, {"-o", out, "--force", "--dump", "/dev/full"}).err,
              HasSubstr("No space left"));
  EXPECT_THAT(render(clip.path, {"-o", folder / "nowhere/out.mp4"}).err, HasSubstr("cannot write"));
  EXPECT_EQ(read_file(out), "precious");
  EXPECT_TRUE(read_file(clip.path) == input);
  EXPECT_THAT(folder.names(), ElementsAre("clip.mp4", "link.mp4", "out.mp4"));
}

TEST_F(Render, ADumpReplacesOnlyADumpOfItsOwn) {
  const Words call{"--dump", folder / "dump", "--duration", "0.1"};
  EXPECT_EQ(render(clip.path, call).status, 0);
  EXPECT_EQ(render(clip.path, call).status, 0);
  write_file(folder / "dump", "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n0\nITEM: BOX BOUNDS pp pp pp\n");
  EXPECT_THAT(render(clip.path, call).err, HasSubstr("--force"));
}

TEST_F(Render, AFileThatAppearsMeanwhileIsKept) {
  OutputFile file(folder / "late.txt");
  file.write("ours");
  write_file(folder / "late.txt", "theirs");
  file.commit();
  EXPECT_EQ(read_file(folder / "late.txt"), "theirs");
  EXPECT_EQ(read_file(folder / "late-2.txt"), "ours");
}

TEST_F(Render, ThePictureWaitsForItsStartAndIsHeldForLongerSound) {
  const std::string video =
      convert("middle.mkv", {"-vf", "trim=0.5:1", "-fps_mode", "passthrough", "-c:a", "flac"});
  const std::vector<Snapshot> dump =
      parse_dump(render(video, {"--dump", "-", "-o", out, "--set", "invert=true"}).out);
  ASSERT_THAT(dump.size(), testing::AnyOf(60U, 61U)) << "the sound has a little padding";
  EXPECT_TRUE(dump[10].particles.empty());
  EXPECT_GT(dump[15].particles.size(), 3000U);
  EXPECT_GT(dump[59].particles.size(), 3000U);
  EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.5, 0.003), DoubleNear(1.5, 0.003)));
}

TEST_F(Render, CtrlCFinishesAPlayableFileBesideTheOldOne) {
  write_file(out, "complete");
  Process process(call(convert("still.png", {"-frames:v", "1"}),
                       {"-o", out, "--force", "--dump", "-", "--duration", "1:00:00"}));
  ASSERT_TRUE(eventually([&] { return !process.out().empty(); }));
  process.signal(SIGINT);
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(read_file(out), "complete");
  EXPECT_EQ(probe(folder / "out-2.mp4", "v:0", "nb_read_packets"),
            std::to_string(parse_dump(outcome.out).size()));
}

TEST_F(Render, TheDemoIsBuiltIn) {
  const Outcome outcome = run_sandreel({"render", "--particles", "500", "--size", "64x48", "-o", out});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(probe(out, "v:0", "nb_read_packets"), "600");
  EXPECT_EQ(probe(out, "a:0", "codec_name"), "aac");
  EXPECT_LT(std::filesystem::file_size(SANDREEL_SOURCE "/assets/demo.mp4"), 1000000U);
}

TEST(Dump, WritesNumbersRightAtTheirEdges) {
  const Folder folder;
  Snapshot snapshot;
  snapshot.particles = {{5000000000, {15.5F, 0.9999999F}, {-24.99996F, -0.00001F}, 0.0000123F}};
  DumpWriter writer(folder / "dump");
  writer.write(snapshot);
  writer.finish();
  EXPECT_THAT(read_file(folder / "dump"),
              testing::EndsWith("\n5000000000 1 15.500000 1.000000 -25.0000 0.0000 0.0000123\n"));
}

}  // namespace
}  // namespace sandreel::test
