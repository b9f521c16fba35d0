// Pictures and tracks as cameras, phones and drawing programs save them.
#include <fmt/format.h>

#include <filesystem>

#include "kit/rendering.hpp"
#include "media/frame_reader.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

class Formats : public Render {
 protected:
  static Frame first_frame(const std::string& path, Size size = {160, 120}) {
    return FrameReader(open_video(open_media(path)), size, 0).next().value();
  }

  static std::vector<Readback> dump_of(const std::string& path, const Words& arguments) {
    const Outcome outcome = render(path, Words{"--dump", "-"} + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return parse_dump(outcome.out);
  }

  std::string draw(const std::string& name, const Words& arguments) {
    output_of(Words{"convert", "-size", "320x240"} + arguments + Words{folder / name});
    return folder / name;
  }
};

TEST_F(Formats, APhotographIsDrawnAndNotItsGainMap) {
  const std::string photo = read_file(convert("photo.jpg", {"-frames:v", "1"}));
  const std::string map = read_file(convert("map.jpg", {"-frames:v", "1", "-vf", "negate,scale=40:30"}));
  const std::string comment = "\xFF\xFE\x9C\x42" + std::string(40000, 'x');
  const std::string with_long_header = photo.substr(0, 2) + comment + comment + photo.substr(2);
  for (const std::string& bytes :
       {photo + map, with_long_header + map, with_long_header + photo, photo + read_file(clip.path)}) {
    write_file(folder / "hdr.jpg", bytes);
    EXPECT_TRUE(open_video(open_media(folder / "hdr.jpg")).still);
    const std::vector<Readback> dump = dump_of(folder / "hdr.jpg", {"--duration", "0.5"});
    ASSERT_EQ(dump.size(), 15U);
    EXPECT_NEAR(centre_of(dump.back()).x, clip.disc_x(0), 0.01);
  }
}

TEST_F(Formats, HighDynamicRangeKeepsItsHues) {
  const auto bar = [](const char* colour, char name) {
    return fmt::format("color=0x{}:s=80x240:d=0.1[{}];", colour, name);
  };
  ffmpeg({"-f", "lavfi", "-i",
          bar("C03030", 'a') + bar("30A040", 'b') + bar("2050B0", 'c') + bar("D09878", 'd') +
              "[a][b][c][d]hstack=4,scale=out_color_matrix=bt709,format=yuv420p",
          "-color_trc", "bt709", "-color_primaries", "bt709", "-colorspace", "bt709", folder / "sdr.mp4"});
  const Frame standard = first_frame(folder / "sdr.mp4");
  for (const auto& [curve, gamut] : {std::pair{"smpte2084", "bt2020"},
                                     {"arib-std-b67", "bt2020"},
                                     {"bt709", "bt2020"},
                                     {"bt709", "smpte432"}}) {
    // The system's own FFmpeg, since not every build has zscale.
    output_of(
        {"/usr/bin/ffmpeg", "-y", "-i", folder / "sdr.mp4", "-vf",
         fmt::format("zscale=tin=bt709:pin=bt709:min=bt709:t={}:p={}:m=bt2020nc:npl=203,format=yuv420p10le",
                     curve, gamut),
         "-c:v", "ffv1", "-color_trc", curve, "-color_primaries", gamut, "-colorspace", "bt2020nc",
         folder / "wide.mkv"});
    const Frame wide = first_frame(folder / "wide.mkv");
    for (const int x : {10, 30, 50, 70}) {
      for (const unsigned shift : {0U, 8U, 16U})
        EXPECT_NEAR(wide.colour->row(30)[x] >> shift & 255U, standard.colour->row(30)[x] >> shift & 255U, 14)
            << curve << gamut << x;
    }
  }
}

TEST_F(Formats, TheDefaultTrackOrTheFirstIsUsedUnlessAnotherIsChosen) {
  const Words hum{"-f",  "lavfi", "-i",  "sine=200:d=2,volume=4", "-map", "0:v", "-map", "0:a", "-map",
                  "1:a", "-c:v",  "copy"};
  for (const std::string& path :
       {convert("two.ts", hum + Words{"-c:a:0", "mp2", "-c:a:1", "ac3", "-b:a:1", "448k"}),
        convert("two.mp4", hum + Words{"-b:a:0", "64k", "-b:a:1", "256k", "-disposition:a:0", "default",
                                       "-disposition:a:1", "default"})}) {
    ASSERT_EQ(render(path, {"-o", out, "--force"}).status, 0);
    EXPECT_EQ(beeps_in(out).size(), 2U) << path;
    ASSERT_EQ(render(path, {"-o", out, "--force", "--sound-track", "2"}).status, 0);
    EXPECT_THAT(beeps_in(out), testing::ElementsAre(testing::Lt(0.1))) << path;
    EXPECT_THAT(render(path, {"-o", out, "--force", "--sound-track", "3"}).err,
                HasSubstr("has no sound track 3; it has 2"));
  }
  const std::string two =
      convert("two.mkv", {"-f", "lavfi", "-i", "color=white:s=320x240:d=2:r=30", "-map", "1", "-map", "0:v",
                          "-disposition:v:0", "0", "-disposition:v:1", "default"});
  expect_clip(two, 0, 6, {"--duration", "0.2"});
  EXPECT_NEAR(centre_of(dump_of(two, {"--duration", "0.01", "--video-track", "1"}).at(0)).x, kAspect / 2,
              0.02);
}

TEST_F(Formats, WhatIsOpaqueIsTheSilhouette) {
  const std::string black =
      draw("black.png", {"xc:none", "-fill", "black", "-draw", "circle 100,120 100,60"});
  const std::string two = draw("two.png", {"xc:none", "-fill", "#ff70a0", "-draw", "rectangle 40,60 119,179",
                                           "-fill", "#101840", "-draw", "rectangle 200,60 279,179"});
  EXPECT_NEAR(centre_of(dump_of(black, {"--duration", "0.01"}).at(0)).x, 100 / 240.0, 0.01);
  EXPECT_NEAR(centre_of(dump_of(two, {"--duration", "0.01"}).at(0)).x, kAspect / 2, 0.02);
  EXPECT_EQ(first_frame(convert("opaque.png", {"-frames:v", "1", "-pix_fmt", "rgba"})).shape, nullptr);
}

TEST_F(Formats, ADurationIsKeptWhateverTheFrameRate) {
  EXPECT_EQ(dump_of(draw("one.gif", {"-delay", "100", "xc:white"}), {"--duration", "3", "--particles", "200"})
                .size(),
            90U);
  ffmpeg({"-f", "lavfi", "-i", "color=black:s=160x120:r=1/60:d=300,negate=enable='eq(n,1)'", "-pix_fmt",
          "yuv420p", folder / "slow.mp4"});
  const std::vector<Readback> dump =
      dump_of(folder / "slow.mp4", {"--start", "90", "--duration", "2", "-o", out});
  EXPECT_GT(dump.at(0).particles.size(), 3000U);
  EXPECT_EQ(std::stod(probe(out, "v:0", "duration")), 2);
}

TEST_F(Formats, TheContainersCropIsApplied) {
  const std::string path = convert("cropped.mkv", {"-vf", "pad=160:200:0:40:white"});
  output_of({"mkvpropedit", path, "--edit", "track:v1", "--set", "pixel-crop-top=40", "--set",
             "pixel-crop-bottom=40", "--set", "display-width=160", "--set", "display-height=120", "--set",
             "display-unit=0"});
  expect_clip(path, 0, 6, {"--duration", "0.2"});

  const std::string wide =
      convert("wide.mkv", {"-vf", "pad=220:120:20:0:white", "-map", "0:a", "-map", "0:v"});
  output_of({"mkvmerge", "-o", path, "--cropping", "1:20,0,40,0", "--display-dimensions", "1:160x120", wide});
  expect_clip(path, 0, 6, {"--duration", "0.2"});

  // A clean aperture of 160x120, 10 left of the middle, takes the place of boxes that are not needed.
  using std::string_literals::operator""s;
  std::string bytes =
      read_file(convert("wide.mp4", {"-vf", "pad=220:120:20:0:white", "-color_primaries", "bt709",
                                     "-color_trc", "bt709", "-colorspace", "bt709"}));
  const std::string one = "\0\0\0\x01"s;
  const std::size_t from = bytes.rfind("colr") - 4;
  const std::size_t length = bytes.find("stts", from) - 4 - from;
  bytes.replace(from, length,
                ("\0\0\0\x28"s + "clap\0\0\0\xA0"s + one + "\0\0\0\x78"s + one + "\xFF\xFF\xFF\xF6" + one +
                 "\0\0\0\0"s + one + "\0\0\0"s + static_cast<char>(length - 40) + "free" +
                 std::string(length - 48, '\0')));
  write_file(folder / "wide.mp4", bytes);
  expect_clip(folder / "wide.mp4", 0, 6, {"--duration", "0.2"});
}

TEST_F(Formats, AnSvgIsDrawnAtTheSizeThatIsNeeded) {
  write_file(
      folder / "plain.svg",
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="32" height="24"><circle cx="12" cy="12" r="8" fill="navy"/></svg>)");
  EXPECT_NEAR(centre_of(dump_of(folder / "plain.svg", {"--duration", "0.01"}).at(0)).x, 0.5, 0.01);
  const Frame frame = first_frame(folder / "plain.svg", {1440, 1080});
  const std::span row(frame.shape->row(540), 1440);
  EXPECT_LE(std::ranges::count_if(row, [](std::uint8_t level) { return level > 10 && level < 245; }), 4)
      << "its edges are sharp";
}

TEST_F(Formats, NumberedPicturesAreAFilmUnlessAFileHasThatName) {
  std::filesystem::create_directory(folder / "100%");
  convert("100%%/f%03d.png", {"-t", "1", "-start_number", "0"});
  const std::string pattern = folder / "100%/f%03d.png";
  expect_clip(pattern, 0, 30);
  expect_clip(pattern, 0.5, 15, {"--start", "0.5"});
  EXPECT_THAT(render(pattern, {"-o", pattern, "--force"}).err, HasSubstr("is the input"));
  std::filesystem::copy_file(folder / "100%/f029.png", pattern);
  EXPECT_TRUE(open_video(open_media(pattern)).still);
  EXPECT_THAT(render(folder / "none%d.png", {"-o", out, "--force"}).err, HasSubstr("No such file"));
}

TEST_F(Formats, AnAnimatedWebpIsReadFromFfmpeg9OnAndNeverCalledDamaged) {
  output_of(
      {"/usr/bin/ffmpeg", "-i", clip.path, "-t", "0.3", "-c:v", "libwebp_anim", folder / "moving.webp"});
  if (LIBAVCODEC_VERSION_MAJOR >= 63)
    return expect_clip(folder / "moving.webp", 0, 1, {"--duration", "0.01"});
  EXPECT_THAT(render(folder / "moving.webp", {"--dump", "-"}).err, HasSubstr("is not supported"));
}

}  // namespace
}  // namespace sandreel::test
