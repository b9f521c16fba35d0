#include <gmock/gmock.h>

#include "film/auto_preset.hpp"
#include "film/options.hpp"
#include "kit/rendering.hpp"
#include "media/title.hpp"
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
  EXPECT_EQ(kind(film("titled.mp4", "[title][face]concat")), Footage::kColours);
  EXPECT_EQ(kind(film("black.mp4", "[title]nullsink;[face]tpad=start_duration=9")), Footage::kColours);
  EXPECT_EQ(kind(film("dim.mp4", "[title]nullsink;[face]lutyuv=y=70+val/5,pad=320:400:0:80")),
            Footage::kColours);
  EXPECT_EQ(kind(film("still.png", "[title]nullsink;[face]trim=end_frame=1")), Footage::kColours);
}

TEST_F(Auto, MutedAndDarkColoursCountAndGreyWithABadgeDoesNot) {
  const auto graded = [&](const std::string& filters) {
    return kind(film("graded.mp4", "[title]nullsink;[face]trim=duration=0.2," + filters));
  };
  EXPECT_EQ(graded("hue=s=0.12"), Footage::kColours);
  EXPECT_EQ(graded("colorchannelmixer=rr=0.15:gg=0.15:bb=0.15"), Footage::kColours);
  EXPECT_EQ(graded("hue=s=0,drawbox=10:10:30:20:red:fill"), Footage::kTones);
}

TEST_F(Auto, APictureIsInColourIfItHasMoreThanOneInk) {
  const auto drawn = [&](const std::string& ground, const std::string& first, const std::string& second) {
    ffmpeg({"-f", "lavfi", "-i",
            "color=" + ground + ":s=320x240,format=yuva444p,drawbox=60:40:200:160:" + first +
                ":fill:replace=1,drawbox=100:80:60:60:" + second + ":fill:replace=1",
            "-frames:v", "1", folder / "drawn.png"});
    return kind(folder / "drawn.png");
  };
  EXPECT_EQ(drawn("black@0", "white", "black"), Footage::kColours);
  EXPECT_EQ(drawn("black@0", "yellow", "brown"), Footage::kColours);
  EXPECT_EQ(drawn("white", "0xE02020", "0x2050E0"), Footage::kColours);
  EXPECT_EQ(drawn("0x0057B7", "0xFFD700", "0xFFD700"), Footage::kColours);
  EXPECT_EQ(drawn("0x00B140", "0x203060", "0x203060"), Footage::kColours);
  EXPECT_EQ(drawn("black@0", "red", "red@0.7"), Footage::kSilhouettes);
  EXPECT_EQ(drawn("white", "red", "white"), Footage::kSilhouettes);
  EXPECT_EQ(drawn("0x101050", "0xFFC080", "0x101050"), Footage::kSilhouettes);
  EXPECT_EQ(drawn("lime", "black", "black"), Footage::kSilhouettes);
  EXPECT_EQ(drawn("blue", "white", "blue"), Footage::kSilhouettes);
  EXPECT_EQ(footage_of(open_title({"Some plain words"}, kTitleAspect)), Footage::kSilhouettes);
}

TEST_F(Auto, ALiveStreamInColourKeepsTheLightbox) {
  const std::string face = film("face.mkv", "[title]nullsink;[face]scale=64:48,loop=3:90");
  const std::string piped = R"(ffmpeg -nostdin -v quiet -re -i "$0" -c copy -f nut - | "$@")";
  EXPECT_THAT(run({"sh", "-c", piped, face, SANDREEL_PROGRAM, "render", "-", "--duration", "0.03",
                   "--particles", "1000", "--dump", "-"})
                  .err,
              HasSubstr("preset lightbox, as this is live"));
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
              HasSubstr("preset dyed"));
  EXPECT_THAT(piped(film("disc.mkv", "[title]nullsink;[face]nullsink;[0:v]tpad=start_duration=3")),
              HasSubstr("preset pour"));
}

TEST_F(Auto, ItSaysWhatItChoseAndTheUsersSettingsStillApply) {
  const std::string face = film("face.mp4", "[title]nullsink;[face]null");
  for (const Words& preset : {Words{}, Words{"--dump", "-"}, Words{"--preset", "Auto"}}) {
    const Outcome outcome = run_sandreel(Words{"render", face, "--duration", "0.1", "--particles", "3000",
                                               "--size", "160x120", "-o", out, "--force"} +
                                         preset);
    EXPECT_THAT(outcome.err, HasSubstr("chose the preset dyed"));
    Params expected = load_preset("dyed");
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
