#include <csignal>
#include <filesystem>

#include "dump/dump_writer.hpp"
#include "kit/rendering.hpp"
#include "params/preset.hpp"
#include "store/presets.hpp"

namespace sandreel::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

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
  EXPECT_NEAR(sand.fraction, 3.14159 * Clip::kRadius * Clip::kRadius / kAspect, 0.01);
}

TEST_F(Render, ARangeOpensOnAFormedPictureWithItsOwnSound) {
  expect_clip(clip.path, 1.2, 15, {"--start", "0:01.2", "--duration", "0.5"});
  EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.3, 0.003)));
  expect_clip(clip.path, 1.2, 24, {"--start", "1.18"});
}

TEST_F(Render, ALookaheadTargetsLaterFramesFromAnyStartUntilThereAreNoMore) {
  for (const int start : {0, 1}) {
    const Outcome outcome =
        render(clip.path, {"--dump", "-", "--set", "lookahead=0.3", "--start", std::to_string(start)});
    const std::vector<Readback> dump = parse_dump(outcome.out);
    ASSERT_EQ(count_of(dump), 60 - 30 * start) << outcome.err;
    EXPECT_NEAR(centre_of(dump[0]).x, clip.disc_x(start), 0.005);
    // The target is 0.3 s ahead when a step begins, and stands still during it.
    for (int frame = 3; frame < count_of(dump); ++frame) {
      ASSERT_NEAR(centre_of(dump[frame]).x, clip.disc_x(std::min(30 * start + frame + 8, 59) / 30.0), 0.005)
          << frame;
    }
  }
}

TEST_F(Render, AnotherFrameRateIsSimulated) {
  expect_clip(clip.path, 0, 50, {"--fps", "50", "--duration", "1"}, 50);
}

TEST_F(Render, NothingOfTheUsersIsReplaced) {
  write_file(out, "precious");
  const std::string input = read_file(clip.path);
  output_of({"ln", "-s", clip.path, folder / "link.mp4"});
  output_of({"ln", "-s", "/dev/full", folder / "full"});
  EXPECT_THAT(render(clip.path, {"-o", out}).err, HasSubstr("--force"));
  EXPECT_THAT(render(clip.path, {"--dump", out}).err, HasSubstr("--force"));
  EXPECT_THAT(render(clip.path, {"-o", folder / "link.mp4", "--force"}).err, HasSubstr("is the input"));
  EXPECT_THAT(render(clip.path, {"-o", out, "--force", "--start", "9"}).err, HasSubstr("past its end"));
  EXPECT_THAT(render(clip.path, {"-o", out, "--force", "--dump", folder / "full"}).err,
              HasSubstr("No space left"));
  EXPECT_THAT(render(clip.path, {"-o", folder / "nowhere/out.mp4"}).err, HasSubstr("cannot write"));
  EXPECT_EQ(read_file(out), "precious");
  EXPECT_TRUE(read_file(clip.path) == input);
  EXPECT_THAT(folder.names(), ElementsAre("clip.mp4", "full", "link.mp4", "out.mp4"));
}

TEST_F(Render, ADumpOrStatisticsAreReplacedOnlyByForce) {
  const Words call{"--dump", folder / "dump", "--duration"};
  ASSERT_EQ(render(clip.path, call + Words{"0.1"}).status, 0);
  const Outcome second = render(clip.path, call + Words{"0.2"});
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("--force"));
  EXPECT_EQ(parse_dump(read_file(folder / "dump")).size(), 3U);
  ASSERT_EQ(render(clip.path, call + Words{"0.2", "--force"}).status, 0);
  EXPECT_EQ(parse_dump(read_file(folder / "dump")).size(), 6U);

  write_file(folder / "stats", R"({"fps": 30.00, "frames": 6, "late_frames": 0, "shed_states": 0})");
  EXPECT_THAT(run({"env", "-u", "DISPLAY", SANDREEL_PROGRAM, clip.path, "--stats", folder / "stats"}).err,
              HasSubstr("stats: exists already"));
}

TEST_F(Render, AFileThatAppearsMeanwhileIsKept) {
  OutputFile file(folder / "late.txt");
  file.write("ours");
  write_file(folder / "late.txt", "theirs");
  file.commit();
  EXPECT_EQ(read_file(folder / "late.txt"), "theirs");
  EXPECT_EQ(read_file(folder / "late-2.txt"), "ours");
}

TEST_F(Render, CtrlCFinishesAPlayableFileBesideTheOldOne) {
  write_file(out, "complete");
  Process process(call(convert("still.png", {"-frames:v", "1"}),
                       {"-o", out, "--force", "--dump", "-", "--duration", "1:00:00"}));
  ASSERT_TRUE(eventually([&] { return !process.out().empty(); }));
  process.signal(SIGINT);
  sleep_seconds(0.002);
  process.signal(SIGINT);  // an echo does no harm
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(read_file(out), "complete");
  EXPECT_EQ(probe(folder / "out-2.mp4", "v:0", "nb_read_packets"),
            std::to_string(parse_dump(outcome.out).size()));
}

TEST_F(Render, ACallWithNoPresetPoursWithOrWithoutADump) {
  for (const Words& dump : {Words{}, Words{"--dump", "-"}}) {
    ASSERT_EQ(run_sandreel(Words{"render", clip.path, "--duration", "0.1", "--particles", "500", "-o", out,
                                 "--force"} +
                           dump)
                  .status,
              0);
    EXPECT_EQ(parse_preset(run_sandreel({"params", "--preset", out}).out, "params").population,
              PopulationRule::kPour);
  }
}

TEST_F(Render, PouredSandCrossesTheWholeOfAVerticalFilmAndTheDumpNamesItsLayers) {
  const Outcome outcome = render(
      clip.path, {"--preset", "pour", "--set", "hold=0.4", "--size", "180x320", "--dump", "-", "-o", out});
  const Readback last = parse_dump(outcome.out).back();
  for (const Layer layer : {Layer::kHeld, Layer::kPoured, Layer::kFalling})
    EXPECT_GT(std::ranges::count(last.particles, layer, &Particle::layer), 10);
  const std::vector<GreyPicture> frames = frames_in(out, {180, 320});
  const auto brightest_in = [&](int row) {
    int brightest = 0;
    for (const GreyPicture& frame : frames)
      brightest = std::max<int>(brightest, *std::max_element(frame.row(row), frame.row(row) + 180));
    return brightest;
  };
  for (const int row : {1, 60, 260, 318}) EXPECT_GT(brightest_in(row), 45) << row;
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
  Readback snapshot;
  snapshot.particles = {{5000000000, {15.5F, 0.9999999F}, {-24.99996F, -0.00001F}, 0.0000123F}};
  DumpWriter writer(folder / "dump");
  writer.write(snapshot.edited());
  writer.finish();
  EXPECT_THAT(read_file(folder / "dump"),
              testing::EndsWith("\n5000000000 1 15.500000 1.000000 -25.0000 0.0000 0.0000123\n"));
}

TEST_F(Render, TheCountFollowsTheFilmsSizeUnlessItIsGiven) {
  const auto count_in = [&](const Words& arguments) {
    const Outcome outcome = run(Words{SANDREEL_PROGRAM, "render", "--text", ".", "--set", "opening=pour",
                                      "--duration", "0.03", "--force", "-o", out} +
                                arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return open_preset(out).particles;
  };
  EXPECT_EQ(count_in({"--preset", "pour-snow"}), 60000);
  EXPECT_EQ(count_in({"--size", "1920x1080", "--set", "fines=false"}), 130000);
  EXPECT_EQ(count_in({"--size", "320x180"}), load_preset("pour").particles);
  EXPECT_EQ(count_in({"--preset", "pour-marbles"}), 10000);
  EXPECT_EQ(count_in({"--size", "1080p", "--particles", "60000"}), 60000);
  write_file(folder / "bare.toml", "preset = 'pour'\n");
  EXPECT_EQ(count_in({"--size", "1080p", "--preset", folder / "bare.toml"}), 130000);
  write_file(folder / "counted.toml", "preset = 'pour'\nparticles = 60000\n");
  write_file(folder / "outer.toml", "preset = 'counted.toml'\n");
  EXPECT_EQ(count_in({"--size", "1080p", "--preset", folder / "outer.toml"}), 60000);
}

}  // namespace
}  // namespace sandreel::test
