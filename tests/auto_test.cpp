#include <gmock/gmock.h>

#include "film/auto_preset.hpp"
#include "film/options.hpp"
#include "kit/rendering.hpp"
#include "params/preset.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

class Auto : public Render {
 protected:
  /// Filters may use [face], which is ordinary footage, [title], and [0:v], the clip.
  std::string film(const std::string& name, const std::string& filters) {
    const std::string sources =
        "mandelbrot=s=320x240:r=30,trim=duration=3,setsar=1[face];"
        "color=black:s=320x240:r=30:d=1.5,drawbox=60:100:200:30:white:fill,setsar=1[title];";
    ffmpeg({"-i", clip.path, "-filter_complex", sources + filters, "-an", "-pix_fmt", "yuv420p", "-g", "300",
            "-sc_threshold", "0", folder / name});
    return folder / name;
  }

  static std::optional<Footage> kind(const std::string& path) {
    RunOptions options;
    options.video = path;
    return footage_of(open_input(options));
  }
};

TEST_F(Auto, OrdinaryFootageIsKnownBehindABlackOpeningOrATitleAndWhenDimOrBoxed) {
  EXPECT_EQ(kind(film("titled.mp4", "[title][face]concat")), Footage::kTones);
  EXPECT_EQ(kind(film("black.mp4", "[title]nullsink;[face]tpad=start_duration=9")), Footage::kTones);
  EXPECT_EQ(kind(film("dim.mp4", "[title]nullsink;[face]lutyuv=y=70+val/5,pad=320:400:0:80")),
            Footage::kTones);
  EXPECT_EQ(kind(film("still.png", "[title]nullsink;[face]trim=end_frame=1")), Footage::kTones);
}

TEST_F(Auto, ASilhouetteIsKnownThroughItsFadesAndAShortScene) {
  EXPECT_EQ(kind(clip.path), Footage::kSilhouettes);
  EXPECT_EQ(
      kind(film("faded.mp4", "[title]nullsink;[face]nullsink;[0:v]fade=in:0:30,fade=out:30:30:color=white")),
      Footage::kSilhouettes);
  EXPECT_EQ(
      kind(film(
          "scene.mp4",
          "[face]trim=duration=0.7[short];[0:v]scale=320:240,setsar=1[disc];[short][disc][title]concat=n=3")),
      Footage::kSilhouettes);
}

TEST_F(Auto, APlainRectangleIsASilhouetteAndNoPictureBetweenBars) {
  for (const char* box : {"60:50:200:140:white", "61:101:201:13:white", "41:0:99:240:gray"}) {
    const std::string filters =
        std::string("[face]nullsink;[title]drawbox=c=black:t=fill,drawbox=") + box + ":fill";
    EXPECT_EQ(kind(film("box.mp4", filters)), Footage::kSilhouettes) << box;
    EXPECT_EQ(kind(film("box.jpg", filters + ",trim=end_frame=1")), Footage::kSilhouettes) << box;
  }
}

TEST_F(Auto, AStreamIsJudgedByWhatFollowsItsBlankOpening) {
  const auto piped = [&](const std::string& file) {
    return run({"sh", "-c", R"(cat "$0" | "$@")", file, SANDREEL_PROGRAM, "render", "-", "--duration", "0.03",
                "--particles", "1000", "--dump", "-"})
        .err;
  };
  EXPECT_THAT(piped(film("face.mkv", "[title]nullsink;[face]trim=duration=1,tpad=start_duration=0.5")),
              HasSubstr("preset lightbox"));
  EXPECT_THAT(piped(film("disc.mkv", "[title]nullsink;[face]nullsink;[0:v]tpad=start_duration=3")),
              HasSubstr("preset pour"));
}

TEST_F(Auto, ItSaysWhatItChoseAndTheUsersSettingsStillApply) {
  const std::string face = film("face.mp4", "[title]nullsink;[face]null");
  for (const Words& preset : {Words{}, Words{"--dump", "-"}, Words{"--preset", "Auto"}}) {
    const Outcome outcome = run_sandreel(Words{"render", face, "--duration", "0.1", "--particles", "3000",
                                               "--size", "160x120", "-o", out, "--force"} +
                                         preset);
    EXPECT_THAT(outcome.err, HasSubstr("chose the preset lightbox"));
    Params expected = load_preset("lightbox");
    expected.particles = 3000;
    EXPECT_EQ(parse_preset(run_sandreel({"params", "--preset", out}).out, "film"), expected);
  }
  EXPECT_THAT(render(face, {"--duration", "0.1", "-o", out, "--force"}).err,
              testing::Not(HasSubstr("chose")));
}

TEST_F(Auto, AMosaicIsAsBrightAsItsSource) {
  const std::string face = film("face.mp4", "[title]nullsink;[face]null");
  ASSERT_EQ(render(face, {"--preset", "mosaic", "--duration", "0.1", "--size", "480x360", "-o", out}).status,
            0);
  const auto mean = [](const std::string& path) {
    return static_cast<double>(frames_in(path, {2, 2}).front().pixels.at(0));
  };
  EXPECT_NEAR(mean(out) / mean(face), 1, 0.1);
}

}  // namespace
}  // namespace sandreel::test
