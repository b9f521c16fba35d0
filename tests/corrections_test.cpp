// What a file says about its transparency, its orientation, its colours and its channels.
#include <fmt/format.h>
#include <lcms2.h>

#include <array>
#include <cmath>

#include "kit/properties.hpp"
#include "kit/rendering.hpp"
#include "media/exif.hpp"
#include "media/frame_reader.hpp"
#include "support/numeric.hpp"
#include "support/owned.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

class Corrected : public Render {
 protected:
  using Bars = std::array<std::uint32_t, 4>;
  static constexpr Bars kBars{0xC03030, 0x30A040, 0x0C1030, 0xD09878};

  static Frame frame_at(const std::string& path, double time = 0) {
    return FrameReader(open_video(open_media(path)), {160, 120}, time).next().value();
  }

  std::string magick(const Words& arguments, const std::string& name) {
    output_of(Words{"convert"} + arguments + Words{folder / name});
    return folder / name;
  }

  /// The system's own FFmpeg, since not every build has zscale and libaom.
  std::string encode(const Words& arguments, const std::string& name) {
    output_of(Words{"/usr/bin/ffmpeg", "-nostdin", "-y"} + arguments + Words{folder / name});
    return folder / name;
  }

  std::string avif(const Words& arguments, const std::string& name) {
    output_of(Words{"avifenc", "--speed", "6"} + arguments + Words{folder / name});
    return folder / name;
  }

  std::string heic(const std::string& picture) {
    output_of({"heif-enc", "-q", "90", "-p", "preset=ultrafast", "-o", folder / "a.heic", picture});
    return folder / "a.heic";
  }

  std::string draw_bars(const Bars& bars) {
    Words words{"-size", "40x128"};
    for (const std::uint32_t colour : bars) words.push_back(fmt::format("xc:#{:06x}", colour));
    return magick(words + Words{"+append", "+repage", "-define", "png:color-type=2", "-depth", "8"},
                  "bars.png");
  }

  static void expect_bars(const std::string& path, const Bars& bars, int within) {
    const Frame frame = frame_at(path);
    for (int bar = 0; bar < 4; ++bar) {
      for (const unsigned shift : {0U, 8U, 16U})
        EXPECT_NEAR(frame.colour->row(30)[10 + 20 * bar] >> shift & 255U, bars[bar] >> shift & 255U, within)
            << path << ", bar " << bar;
    }
  }

  std::string save_profile(cmsHPROFILE made, const std::string& name) {
    const Owned<void, cmsCloseProfile> profile(made);
    cmsSaveProfileToFile(made, (folder / name).c_str());
    return folder / name;
  }

  /// The clip's disc is black, and all else is clear.
  static constexpr const char* kBlackDisc =
      "format=gray,split[a][b];[a]lut=0,format=rgba[c];[c][b]alphamerge";

  /// Sought in, rendered and piped.
  void expect_disc(const std::string& path) {
    SCOPED_TRACE(path);
    const Frame frame = frame_at(path, 0.2);
    ASSERT_NE(frame.shape, nullptr);
    EXPECT_NEAR(bright_part(*frame.shape).centre.x, clip.disc_x(0.2), 0.005);
    const Words arguments{"--dump", "-", "--duration", "0.3"};
    const std::string named = render(path, arguments).out;
    EXPECT_NEAR(centre_of(parse_dump(named).at(8)).x, clip.disc_x(8 / 30.0), 0.005);
    EXPECT_TRUE(run(Words{"sh", "-c", R"(cat "$0" | "$@")", path} + call("-", arguments)).out == named);
  }
};

TEST_F(Corrected, AlphaThatIsStoredBesideThePictureIsRead) {
  const Words clear{"-i", clip.path, "-an", "-t", "0.4", "-vf", kBlackDisc};
  for (const char* codec : {"libvpx", "libvpx-vp9"})
    expect_disc(
        encode(clear + Words{"-c:v", codec, "-auto-alt-ref", "0", "-deadline", "realtime"}, "a.webm"));
  encode(clear, "%02d.png");
  Words pictures{"--fps", "30"};
  for (int k = 1; k <= 12; ++k) pictures.push_back(folder / fmt::format("{:02}.png", k));
  expect_disc(avif(pictures, "moving.avif"));
  for (const std::string& still : {avif({folder / "01.png"}, "a.avif"), heic(folder / "01.png")}) {
    const Frame frame = frame_at(still);
    ASSERT_NE(frame.shape, nullptr) << still;
    EXPECT_NEAR(bright_part(*frame.shape).centre.x, clip.disc_x(0), 0.005);
  }
}

TEST_F(Corrected, ItReadsTheTransparentFilmsThatItWrites) {
  for (const std::string& film : {folder / "a.webm", folder / "a.mov"}) {
    ASSERT_EQ(render(clip.path, {"--transparent", "--duration", "0.1", "-o", film}).status, 0);
    const Frame frame = frame_at(film);
    ASSERT_NE(frame.shape, nullptr) << film;
    EXPECT_NEAR(bright_part(*frame.shape).centre.x, clip.disc_x(0), 0.02);
  }
}

TEST_F(Corrected, TransparencyMayBeginAndEndAtAnyPicture) {
  const std::string late =
      convert("late.mov", {"-an", "-t", "0.4", "-c:v", "qtrle", "-vf",
                           kBlackDisc + std::string(",lut=a=255:enable='not(between(n,2,9))'")});
  EXPECT_EQ(frame_at(late).shape, nullptr);
  expect_disc(late);
  EXPECT_EQ(frame_at(late, 0.35).shape, nullptr);

  convert("f%d.png", {"-t", "0.4", "-vf", kBlackDisc});
  convert("f1.png", {"-frames:v", "1", "-pix_fmt", "rgb24"});
  EXPECT_NE(frame_at(folder / "f%d.png", 0.2).shape, nullptr);
}

TEST_F(Corrected, ProResIsTaggedAndKeepsItsColours) {
  const Words look{"--transparent", "--preset", "mosaic", "--duration", "0.03", "-o"};
  ASSERT_EQ(render(draw_bars(kBars), look + Words{folder / "a.mov"}).status, 0);
  for (const char* entry : {"color_space", "color_primaries", "color_transfer"})
    EXPECT_EQ(probe(folder / "a.mov", "v:0", entry), "bt709");
  ASSERT_EQ(render(folder / "bars.png", look + Words{folder / "a.png"}).status, 0);
  const auto means = [](const std::string& path) {
    return ffmpeg({"-i", path, "-vf", "format=gbrap,premultiply=inplace=1,scale=4:1:flags=area,format=rgb24",
                   "-f", "rawvideo", "-"});
  };
  const std::string film = means(folder / "a.mov");
  const std::string picture = means(folder / "a-00001.png");
  for (int k = 0; k < 12; ++k) EXPECT_NEAR(film.at(k) & 255, picture.at(k) & 255, 4) << k;
}

TEST_F(Corrected, EveryExifOrientationIsObeyedInEveryKindOfPicture) {
  const std::string stored = convert("stored.png", {"-frames:v", "1"});
  const std::string png = read_file(stored);
  const std::string webp = read_file(magick({stored}, "stored.webp"));
  const Words names{"TopLeft", "TopRight", "BottomRight", "BottomLeft",
                    "LeftTop", "RightTop", "RightBottom", "LeftBottom"};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    using std::string_literals::operator""s;
    const std::string exif = "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                             static_cast<char>(orientation) + std::string(6, '\0');
    write_file(folder / "a.png",
               png.substr(0, 33) + "\0\0\0\x1A"s + "eXIf" + exif + std::string(4, '\0') + png.substr(33));
    std::string riff = webp.substr(0, 12) + "VP8X\x0A\0\0\0\x08\0\0\0\x9F\0\0\x77\0\0"s + webp.substr(12) +
                       "EXIF\x1A\0\0\0"s + exif;
    for (std::size_t k = 0; k < 4; ++k) riff[4 + k] = static_cast<char>((riff.size() - 8) >> 8 * k);
    write_file(folder / "a.webp", riff);
    const std::string tiff = magick({stored, "-orient", names[orientation - 1]}, "a.tif");
    const glm::vec2 upright =
        bright_part(*frame_at(magick({tiff, "-auto-orient"}, "upright.ppm")).picture).centre;
    for (const std::string& path : {folder / "a.png", folder / "a.webp", tiff}) {
      SCOPED_TRACE(fmt::format("{}, {}", path, orientation));
      EXPECT_NEAR(open_video(open_media(path)).aspect, orientation < 5 ? kAspect : 1 / kAspect, 0.001);
      const glm::vec2 centre = bright_part(*frame_at(path).picture).centre;
      EXPECT_NEAR(centre.x, upright.x, 0.01);
      EXPECT_NEAR(centre.y, upright.y, 0.01);
    }
  }
  const std::string turned = avif({"--irot", "2", stored}, "turned.avif");
  EXPECT_NEAR(bright_part(*frame_at(turned).picture).centre.y, 1 - Clip::kHeight, 0.01);
}

TEST(Exif, AnyDamageLeavesAnOrientationOrNone) {
  using std::string_literals::operator""s;
  const std::string tiff = "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0"s;
  check_property(300, [&] {
    const Words files{tiff, "\x89PNG\r\n\x1A\n\0\0\0\x16"s + "eXIf" + tiff,
                      "RIFF\0\0\0\0WEBPEXIF\x1C\0\0\0"s + "Exif\0\0"s + tiff};
    std::string file = files[pick(0, 2)];
    RC_ASSERT(exif_orientation(file) == 6);
    file[pick(0, count_of(file) - 1)] = static_cast<char>(pick(0, 255));
    const int orientation = exif_orientation(file.substr(0, pick(0, count_of(file))));
    RC_ASSERT(orientation >= 1 && orientation <= 8);
  });
}

TEST_F(Corrected, AnIccProfileIsConvertedToSrgb) {
  constexpr cmsCIExyY kD65{0.3127, 0.329, 1};
  constexpr cmsCIExyYTRIPLE kP3{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
  constexpr cmsCIExyYTRIPLE kAdobe{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
  const Owned<cmsToneCurve, cmsFreeToneCurve> curve(cmsBuildGamma(nullptr, 1.8));
  const std::array curves{curve.get(), curve.get(), curve.get()};
  const Words from_srgb{draw_bars(kBars), "-profile", save_profile(cmsCreate_sRGBProfile(), "srgb.icc"),
                        "-quality",       "99",       "-profile"};
  for (const cmsCIExyYTRIPLE& gamut : {kP3, kAdobe}) {
    const std::string profile = save_profile(cmsCreateRGBProfile(&kD65, &gamut, curves.data()), "wide.icc");
    for (const char* name : {"a.jpg", "a.png", "a.tif", "a.webp"})
      expect_bars(magick(from_srgb + Words{profile, "-type", "TrueColor"}, name), kBars, 7);
    expect_bars(heic(folder / "a.jpg"), kBars, 7);
    expect_bars(avif({"--icc", profile, folder / "a.png"}, "a.avif"), kBars, 7);
  }
  constexpr Bars kGreys{0x202020, 0x606060, 0xA0A0A0, 0xE0E0E0};
  draw_bars(kGreys);
  expect_bars(magick(from_srgb + Words{save_profile(cmsCreateGrayProfile(&kD65, curve.get()), "grey.icc")},
                     "grey.jpg"),
              kGreys, 2);
}

TEST_F(Corrected, LinearLightIsEncodedForDisplay) {
  const Words linear{"-i", draw_bars(kBars), "-vf",
                     "format=gbrpf32le,zscale=tin=iec61966-2-1:t=linear:pin=709:p=709:min=gbr:m=gbr"};
  expect_bars(encode(linear, "a.exr"), kBars, 2);
  expect_bars(encode(linear + Words{"-format", "half", "-pix_fmt", "gbrapf32le"}, "half.exr"), kBars, 2);
  expect_bars(encode(linear, "a.pfm"), kBars, 2);
}

TEST_F(Corrected, ADpxPictureIsNotTakenAsLinear) {
  for (const char* format : {"rgb24", "gbrp10le"})
    expect_bars(encode({"-i", draw_bars(kBars), "-pix_fmt", format}, "a.dpx"), kBars, 2);
}

TEST_F(Corrected, APhotographInTilesIsJoinedAndOneThatIsCutIsCalledDamaged) {
  const std::string tiles = avif({"--grid", "2x2", draw_bars(kBars)}, "tiles.avif");
  expect_bars(tiles, kBars, 6);
  const Words arguments{"--dump", "-", "--duration", "0.1"};
  const std::string named = render(tiles, arguments).out;
  EXPECT_EQ(parse_dump(named).size(), 3U);
  EXPECT_TRUE(run(Words{"sh", "-c", R"(cat "$0" | "$@")", tiles} + call("-", arguments)).out == named);
  write_file(tiles, read_file(tiles).substr(0, 300));
  EXPECT_THAT(render(tiles, arguments).err, HasSubstr("tiles.avif: is damaged"));
}

TEST_F(Corrected, SurroundSoundIsMixedDownWithoutOverload) {
  for (const char* layout : {"quad", "5.1", "7.1"}) {
    const std::string loud = convert(
        "loud.mkv", {"-f", "lavfi", "-i", fmt::format("aevalsrc='0.9*sin(2*PI*440*t)':c={}:d=0.3", layout),
                     "-map", "0:v", "-map", "1", "-t", "0.3", "-c:v", "copy", "-c:a", "flac"});
    // Rendering, recording and a stream's sound all read through this.
    SoundReader reader(open_video(open_media(loud)).sound().value(), 0);
    EXPECT_NEAR(std::ranges::max(reader.read(0, kSampleRate / 4)), 0.9, 0.01) << layout;
  }
}

TEST_F(Corrected, AFilmHasAtLeast24FramesASecondUnlessFewerAreAskedFor) {
  for (const auto& [own, made] :
       {std::pair{"1", "24/1"}, {"10", "30/1"}, {"25/2", "25/1"}, {"24000/1001", "24000/1001"}}) {
    ASSERT_EQ(render(convert("slow.mp4", {"-r", own}), {"--duration", "0.2", "-o", out, "--force"}).status,
              0);
    EXPECT_EQ(probe(out, "v:0", "r_frame_rate"), made);
  }
  ASSERT_EQ(render(clip.path, {"--fps", "2", "-o", out, "--force"}).status, 0);
  EXPECT_EQ(probe(out, "v:0", "nb_read_packets"), "4");
}

}  // namespace
}  // namespace sandreel::test
