#include <csignal>
#include <filesystem>

#include "film/options.hpp"
#include "film/render.hpp"
#include "kit/matchers.hpp"
#include "kit/rendering.hpp"

namespace sandreel::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Render, TheExtensionPicksTheFormatAndEachStoresTheLook) {
  for (const auto& [name, picture, sound] : {std::tuple{"a.mp4", "h264", "aac"},
                                             {"a.MKV", "h264", "aac"},
                                             {"a.webm", "vp9", "opus"},
                                             {"a.gif", "gif", ""},
                                             {"plain", "h264", "aac"}}) {
    SCOPED_TRACE(name);
    const Words look{"--preset", "marbles", "--set", "gravity=1.25"};
    ASSERT_EQ(render(clip.path, look + Words{"-o", folder / name, "--start", "0.4"}).status, 0);
    EXPECT_EQ(probe(folder / name, "v:0", "codec_name"), picture);
    EXPECT_EQ(probe(folder / name, "a:0", "codec_name"), sound);
    const std::vector<GreyPicture> frames = frames_in(folder / name, {160, 120});
    ASSERT_EQ(frames.size(), 48U);
    for (const int frame : {0, 33, 47})
      EXPECT_NEAR(bright_part(frames[frame]).centre.x, clip.disc_x(0.4 + frame / 30.0), 0.015);
    EXPECT_EQ(run_sandreel({"params", "--preset", folder / name}).out,
              run_sandreel(Words{"params"} + look).out);
    if (*sound == '\0') continue;
    EXPECT_THAT(beeps_in(folder / name), ElementsAre(DoubleNear(0.1, 0.01), DoubleNear(1.1, 0.01)));
  }
  EXPECT_THAT(run_sandreel({"params", "--preset", clip.path}).err, HasSubstr("holds no sandreel settings"));
}

TEST_F(Render, AnMp4IsTaggedAndIndexedToPlayEverywhereAndKeepsItsColours) {
  ffmpeg(
      {"-f", "lavfi", "-i", "color=0xD03020:s=160x120,format=rgb24", "-frames:v", "1", folder / "red.png"});
  ASSERT_EQ(render(folder / "red.png",
                   {"-o", out, "--duration", "0.2", "--size", "161x121", "--preset", "colour", "--set",
                    "tone_floor=1", "--set", "relief=0", "--set", "drawn_size=1.6", "--particles", "1000"})
                .status,
            0);
  for (const auto& [entry, value] : {std::pair{"profile", "High"},
                                     {"pix_fmt", "yuv420p"},
                                     {"color_space", "bt709"},
                                     {"color_range", "tv"},
                                     {"color_primaries", "bt709"},
                                     {"color_transfer", "bt709"},
                                     {"width", "162"},
                                     {"height", "122"}}) {
    EXPECT_EQ(probe(out, "v:0", entry), value);
  }
  const std::string bytes = read_file(out);
  EXPECT_LT(bytes.find("moov"), bytes.find("mdat"));
  EXPECT_EQ(bytes.find("moof"), std::string::npos);
  const std::string mean =
      ffmpeg({"-i", out, "-vf",
              "scale=flags=accurate_rnd+full_chroma_int,format=rgb24,crop=100:80,scale=1:1:flags=area",
              "-frames:v", "1", "-f", "rawvideo", "-"});
  EXPECT_THAT(mean.size(), 3U);
  for (const auto& [channel, level] : {std::pair{0, 0xD0}, {1, 0x30}, {2, 0x20}})
    EXPECT_NEAR(mean.at(channel) & 255, level, 4);
}

TEST_F(Render, NumberedPicturesAreTheSameForOneSeedAndReplaceNothing) {
  const Words few{"--start", "1", "--duration", "0.1", "-o"};
  ASSERT_EQ(render(clip.path, few + Words{folder / "a.png"}).status, 0);
  ASSERT_EQ(render(clip.path, few + Words{folder / "b%02d.png", "--threads", "1"}).status, 0);
  EXPECT_THAT(folder.names(), ElementsAre("a-00001.png", "a-00002.png", "a-00003.png", "b01.png", "b02.png",
                                          "b03.png", "clip.mp4"));
  EXPECT_TRUE(read_file(folder / "a-00003.png") == read_file(folder / "b03.png"));
  EXPECT_THAT(render(clip.path, few + Words{folder / "a.png"}).err, HasSubstr("--force"));
  ASSERT_EQ(render(clip.path, few + Words{folder / "a.png", "--force", "--seed", "2"}).status, 0);
  EXPECT_FALSE(frames_in(folder / "a-00003.png", {160, 120})[0].pixels ==
               frames_in(folder / "b03.png", {160, 120})[0].pixels);
}

TEST_F(Render, AnotherShapeIsFittedOrFilled) {
  const auto disc = [&](const Words& arguments) {
    EXPECT_EQ(render(clip.path, arguments + Words{"-o", out, "--force", "--size", "120x240", "--start", "1",
                                                  "--duration", "0.1"})
                  .status,
              0);
    return bright_part(frames_in(out, {120, 240}).at(0));
  };
  const Bright fitted = disc({});
  EXPECT_NEAR(fitted.fraction, 3.14159 * std::pow(90 * Clip::kRadius, 2) / (120 * 240), 0.004);
  EXPECT_NEAR(fitted.centre.y, 0.5 + (Clip::kHeight - 0.5) * 90 / 240, 0.005);
  const Bright filled = disc({"--fill"});
  EXPECT_NEAR(filled.fraction, 3.14159 * std::pow(240 * Clip::kRadius, 2) / (120 * 240), 0.02);
  EXPECT_NEAR(filled.centre.y, Clip::kHeight, 0.005);
}

TEST_F(Render, QualityAndTargetSizeSetTheSizeOfTheFile) {
  const auto bytes = [&](const std::string& name, const Words& arguments) {
    const Outcome outcome =
        run_sandreel(Words{"render", "--start", "5", "--duration", "2", "--particles", "3000", "--preset",
                           "sand", "--size", "320x240", "--force", "-o", folder / name} +
                     arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return static_cast<double>(std::filesystem::file_size(folder / name));
  };
  EXPECT_GT(bytes("a.mp4", {"--quality", "90"}), 2 * bytes("a.mp4", {"--quality", "30"}));
  for (const char* name : {"a.mp4", "a.webm", "a.gif"})
    EXPECT_THAT(bytes(name, {"--target-size", "150kB"}),
                testing::AllOf(testing::Le(150000), testing::Gt(90000)))
        << name;
  EXPECT_THAT(run_sandreel({"render", "-o", out, "--target-size", "20kB"}).err, HasSubstr("too little"));
}

TEST_F(Render, StoppingASecondTryForTheTargetSizeKeepsTheFirst) {
  RenderOptions options;
  options.params.particles = 3000;
  options.output = folder / "out.gif";
  options.duration = 1;
  options.target_bytes = 20000;
  int attempt = 1;
  const RenderResult result = run_render(
      options, open_input(options), [&](const RenderProgress& progress) { attempt = progress.attempt; },
      [&] { return attempt > 1 ? RenderControl::kFinishNow : RenderControl::kContinue; });
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("over the target")));
  EXPECT_THAT(folder.names(), ElementsAre("clip.mp4", "out.gif"));
  EXPECT_EQ(frames_in(result.name, {16, 12}).size(), 30U);
}

TEST_F(Render, ADumpIsCompressedByItsName) {
  const Words call{"--dump", folder / "dump.gz", "--duration", "0.2"};
  ASSERT_EQ(render(clip.path, call).status, 0);
  EXPECT_TRUE(output_of({"gzip", "-dc", folder / "dump.gz"}) ==
              render(clip.path, {"--dump", "-", "--duration", "0.2"}).out);
}

TEST_F(Render, AFullDiskIsReportedAndWhatWasWrittenIsKeptBesideTheOldFile) {
  for (const std::string extension : {".mp4", ".mkv", ".gif"}) {
    const std::string path = folder / ("out" + extension);
    write_file(path, "complete");
    const Outcome outcome = run({"prlimit", "--fsize=300000", SANDREEL_PROGRAM, "render", "--particles",
                                 "3000", "--size", "320x240", "--force", "-o", path});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("File too large"), HasSubstr("out-2" + extension)));
    EXPECT_EQ(read_file(path), "complete");
    EXPECT_GT(frames_in(folder / ("out-2" + extension), {16, 12}).size(), 5U) << extension;
  }
}

TEST_F(Render, ProgressIsABarOnlyOnATerminal) {
  const std::string command = "exec " SANDREEL_PROGRAM
                              " render --particles 500 --size 64x48 --duration 1:00:00 " +
                              convert("still.png", {"-frames:v", "1"}) + " -o ";
  Process plain({"sh", "-c", command + out});
  const Process terminal({"script", "-qfec", command + folder / "other.mp4", "/dev/null"});
  const auto bars = has_match("\\[#*-+\\] rendered .* left, at [0-9.]+x.*rendered");
  EXPECT_TRUE(eventually([&] { return testing::Value(terminal.out(), bars); })) << terminal.out();
  plain.signal(SIGINT);
  EXPECT_EQ(plain.wait().err.find_first_of("\r\033"), std::string::npos);
}

}  // namespace
}  // namespace sandreel::test
