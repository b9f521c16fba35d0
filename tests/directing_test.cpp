// Shows, titles and alpha in the real program's films.
#include <fmt/format.h>

#include "kit/rendering.hpp"
#include "kit/show.hpp"
#include "media/title.hpp"
#include "store/presets.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

/// The red, green, blue and alpha bytes of a film's last picture.
std::string last_rgba(const std::string& film) {
  const Words decoder = film.ends_with(".webm") ? Words{"-c:v", "libvpx-vp9"} : Words{};
  const std::string all = output_of(Words{"ffmpeg", "-v", "error"} + decoder +
                                    Words{"-i", film, "-f", "rawvideo", "-pix_fmt", "rgba", "-"});
  return all.substr(all.size() - std::size_t{4} * 160 * 120);
}

int level_at(const std::string& bytes, std::size_t index) { return static_cast<unsigned char>(bytes[index]); }

TEST_F(Render, EveryKindOfFilmCarriesAWholeShowOf10000Cues) {
  std::string text = "version = 2\npreset = 'mine.toml'\n";
  for (int k = 0; k < 10000; ++k)
    text += fmt::format("[[cue]]\nat = {}\nover = 0.1\ngravity = {}\n", k / 50.0, k % 40);
  write_file(folder / "mine.toml", "damping = 321\n");
  write_file(folder / "show.toml", text + "[[cue]]\nat = 1\npreset = 'mine.toml'\n");
  const Params expected = open_preset(folder / "show.toml");
  EXPECT_EQ(expected.damping, 321);
  for (const std::string name : {"a.mp4", "a.mov", "a.mkv", "a.gif", "a.png"}) {
    const Outcome outcome = render(clip.path, {"--preset", folder / "show.toml", "--particles", "30000",
                                               "--duration", "0.03", "-o", folder / name});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(open_preset(folder / (name == "a.png" ? "a-00001.png" : name)) == expected) << name;
  }
  write_file(folder / "mine.toml", "preset = 'show.toml'\n");
  EXPECT_THAT(render(clip.path, {"--preset", folder / "show.toml", "-o", out}).err,
              HasSubstr("leads back to itself"));
}

TEST_F(Render, AStartLaterInAShowHasTheValuesOfThatTime) {
  write_file(folder / "show.toml", "[[cue]]\nat = 0.5\nover = 0.2\npacking = 0.2\nbackground = '#0000ff'\n");
  const Outcome outcome = render(clip.path, {"--preset", folder / "show.toml", "--start", "1", "--duration",
                                             "0.1", "--dump", "-", "-o", out});
  const Outcome plain =
      render(clip.path, {"--set", "packing=0.2", "--start", "1", "--duration", "0.1", "--dump", "-"});
  EXPECT_EQ(outcome.out, plain.out);
  EXPECT_GT(level_at(last_rgba(out), 2), 240);
}

TEST_F(Render, TheDemosShowPlaysToItsEndInAVerticalCrop) {
  const Outcome outcome = run_sandreel({"render", "--preset", "demo-show", "--particles", "1000", "--size",
                                        "90x160", "--fill", "--fps", "5", "-o", out, "--dump", "-"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::vector<Readback> dump = parse_dump(outcome.out);
  for (const Readback* heap : {&dump.front(), &dump.back()}) {
    EXPECT_GT(heap->particles.size(), 300U);
    EXPECT_LT(mean_of(*heap, [](const Particle& grain) { return grain.position.y; }), 0.16);
  }
}

TEST_F(Render, ATransparentFilmOverItsBackgroundIsThePlainOne) {
  for (const auto& [preset, ground, name] : {std::tuple{"pour", 255, "a.mov"},
                                             {"sand", 0, "b.webm"},
                                             {"ink", 255, "c.mov"},
                                             {"embers", 0, "d.mov"},
                                             {"lightbox", 255, "e.png"},
                                             {"pour", 0, "f.png"}}) {
    SCOPED_TRACE(name);
    const std::string film = folder / name;
    const Words look{
        "--preset",  preset, "--duration", "0.03",
        "--quality", "100",  "--set",      fmt::format("background=#{0:02x}{0:02x}{0:02x}", ground)};
    ASSERT_EQ(render(clip.path, look + Words{"--transparent", "-o", film}).status, 0);
    ASSERT_EQ(render(clip.path, look + Words{"--force", "-o", folder / "plain.png"}).status, 0);
    const std::string clear =
        last_rgba(film.ends_with(".png") ? film.substr(0, film.size() - 4) + "-00001.png" : film);
    const std::string plain = last_rgba(folder / "plain-00001.png");
    std::set<int> alphas;
    double error = 0;
    int solid = 0;
    for (std::size_t k = 0; k < clear.size(); k += 4) {
      const int alpha = level_at(clear, k + 3);
      alphas.insert(alpha);
      if (alpha < 128) continue;
      ++solid;
      error +=
          std::abs((level_at(clear, k + 1) * alpha + ground * (255 - alpha)) / 255 - level_at(plain, k + 1));
    }
    EXPECT_LT(*alphas.begin(), 3);
    EXPECT_GT(alphas.size(), 40U);
    EXPECT_GT(solid, 300);
    EXPECT_LT(error / solid, 22);
  }
  EXPECT_EQ(probe(folder / "a.mov", "v:0", "profile"), "4444");
  EXPECT_EQ(probe(folder / "a.mov", "a:0", "codec_name"), "aac");
}

TEST_F(Render, AlphaIsRefusedWhereItCannotBeHeldAndAPlainMovIsH264) {
  for (const char* name : {"a.mp4", "a.mkv", "a.gif"}) {
    const Outcome outcome = render(clip.path, {"--transparent", "-o", folder / name});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("cannot hold transparency"));
  }
  out = folder / "plain.mov";
  expect_clip(clip.path, 0.5, 15, {"--start", "0.5", "--duration", "0.5"});
  EXPECT_EQ(probe(out, "v:0", "codec_name"), "h264");
}

TEST(Titles, TheWordsArePouredInAndAnySignIsJustText) {
  const auto dump_of = [](const Words& arguments) {
    const Outcome outcome = run_sandreel(
        Words{"render", "--preset", "sand", "--particles", "6000", "--fps", "1", "--dump", "-"} + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return parse_dump(outcome.out);
  };
  const std::vector<Readback> dash = dump_of({"--text=—"});
  ASSERT_EQ(dash.size(), 5U);
  EXPECT_THAT(dash.front().particles, testing::IsEmpty());
  EXPECT_GT(fraction_in(dash.back(), [](glm::vec2 at) { return std::abs(at.y - 0.53F) < 0.15F; }), 0.95);

  const auto grains = [&](const Words& arguments) {
    return dump_of(arguments + Words{"--set", "opening=formed", "--duration", "0.1"})
        .front()
        .particles.size();
  };
  EXPECT_GT(grains({"--text", "<b>&amp; %{n} \\N ':,$(x)\nПривет שלום"}), 200U);
  EXPECT_NE(grains({"--text", "<b>I</b>"}), grains({"--text", "I"}));
  EXPECT_EQ(grains({"--text", "a\r\nb\n"}), grains({"--text", "a\nb"}));
  EXPECT_LT(grains({"--text", "sand", "--font", "dejavu serif"}),
            grains({"--text", "sand", "--font", "DejaVu Serif Bold"}));
}

TEST(Titles, WhatCannotBeDrawnIsNamed) {
  for (const auto& [title, cause] : {std::pair{Title{" \n"}, "nothing to draw"},
                                     {Title{"\xFF"}, "UTF-8"},
                                     {Title{"a", "Nonesuch"}, "no font 'Nonesuch'"},
                                     {Title{"a\U0010FFF0"}, "U+10FFF0"}}) {
    EXPECT_THAT([title = title] { open_title(title, 1); }, testing::ThrowsMessage<Error>(HasSubstr(cause)));
  }
  EXPECT_EQ(run_sandreel({"render", "clip.mp4", "--text", "a", "--dump", "-"}).status, 2);
}

}  // namespace
}  // namespace sandreel::test
