#include <fmt/format.h>
#include <gmock/gmock.h>

#include "app/flag_values.hpp"
#include "kit/matchers.hpp"
#include "kit/process.hpp"
#include "kit/properties.hpp"
#include "params/preset.hpp"
#include "params/show.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "ui/keys.hpp"

namespace sandreel::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

auto fails_with(const std::string& place, const std::string& cause) {
  return testing::ThrowsMessage<Error>(AllOf(HasSubstr(place), HasSubstr(cause)));
}

TEST(Presets, AnyLegalParametersSurviveTheFile) {
  check_property(50, [] {
    Params params;
    for (const ParamSpec& spec : param_table()) {
      const double fraction = std::clamp(pick(-200, 1200) / 997.0, 0.0, 1.0);
      set_within(spec, params, fraction);
    }
    RC_ASSERT(parse_preset(format_preset(params), "file") == params);
  });
}

TEST(Presets, AFileOfVersion1OpensWhole) {
  const std::string path = SANDREEL_SOURCE "/tests/fixtures/version-1.toml";
  const std::string now = format_preset(load_preset(path));
  std::istringstream lines(read_file(path));
  int values = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#') || line.starts_with("version")) continue;
    EXPECT_THAT(now, HasSubstr("\n" + line + "\n"));
    ++values;
  }
  EXPECT_EQ(values, 24);
}

TEST(Presets, TheBuiltInOnesAreAsDocumented) {
  EXPECT_EQ(
      preset_names(),
      (Words{"pour",         "lightbox",  "boids",    "boids-classic", "classic", "colour",  "dry-sand",
             "dyed",         "embers",    "fine",     "ink",           "lab",     "marbles", "mosaic",
             "pour-marbles", "pour-snow", "pour-wet", "sand",          "snow",    "song",    "song-cover",
             "sparks",       "starlings", "stipple",  "strata",        "wet-sand"}));
  EXPECT_EQ(load_preset("sand"), Params{});
  EXPECT_EQ(Params{}.particles, 30000);
  EXPECT_FALSE(load_preset("classic").wind);
  EXPECT_EQ(load_preset("classic").population, PopulationRule::kFixed);
}

TEST(Parameters, AKeyIsAWordOrOneColourAndACueSwitchesIt) {
  EXPECT_EQ(parse_preset(R"(key = "None")", "text").key, KeyColour::kNone);
  EXPECT_EQ(parse_preset(R"(key = "000000")", "text").key, KeyColour{0});
  const Params show = parse_preset("key = '#fff'\n[[cue]]\nat = 1\nover = 2\nkey = 'auto'", "text");
  EXPECT_EQ(params_at(show, 0.5).key, KeyColour{0xFFFFFF});
  EXPECT_EQ(params_at(show, 1.5).key, KeyColour::kAuto);
  for (const char* text : {"key = 'green'", "key = '#111,#222'", "key = ''", "key = -1", "key = true"})
    EXPECT_THAT([text] { parse_preset(text, "text"); }, fails_with("text:1", "auto, none or #rrggbb"));
}

TEST(Parameters, ColoursAreReadAsPeopleWriteThem) {
  for (const char* text : {"#ff8800,#0a0B0c", " FF8800 , 0a0b0c ", "#f80 #0a0b0c", "#ff8800,#0a0b0c,"}) {
    Params params;
    set_param(params, "Colors", text);
    EXPECT_EQ(params.colours, (ColourList{0xFF8800, 0x0A0B0C})) << text;
    EXPECT_EQ(parse_preset(format_preset(params), "text"), params);
    set_param(params, "colours", "none");
    EXPECT_EQ(params, Params{});
  }
  EXPECT_EQ(parse_preset(R"(colours = ["#112233", "#fff"])", "text").colours,
            (ColourList{0x112233, 0xFFFFFF}));
  const auto refusal = [](const char* text) { return [text] { parse_preset(text, "text"); }; };
  EXPECT_THAT(refusal(R"(colours = "#112233,red")"), testing::ThrowsMessage<Error>(HasSubstr("not 'red'")));
  EXPECT_THAT(refusal(R"(colours = "#-11223")"), testing::ThrowsMessage<Error>(HasSubstr("#rrggbb")));
  EXPECT_THAT(refusal(R"(background = "#111,#222")"), testing::ThrowsMessage<Error>(HasSubstr("2 colours")));
  EXPECT_THAT(refusal("background = #112233"),
              testing::ThrowsMessage<Error>(HasSubstr("text:1: a colour needs quotes")));
}

TEST(Parameters, EachSimulationsMainControlsFollowTheChoiceOfIt) {
  const auto second_control = [](const Params& params) -> std::string {
    return std::ranges::find_if(param_table().subspan(1),
                                [&](const ParamSpec& spec) { return spec.group.applies(params); })
        ->name;
  };
  EXPECT_EQ(second_control(load_preset("sand")), "stiffness");
  EXPECT_EQ(second_control(load_preset("boids")), "separation");
  EXPECT_FALSE(find_param("flow_field").group.applies(load_preset("boids")));
  EXPECT_TRUE(find_param("flow_field").group.applies(load_preset("boids-classic")));
}

TEST(Presets, FilesFromAnyEditorAreRead) {
  const Params params = parse_preset("\xEF\xBB\xBFgravity = 1\r\nsubsteps = 12.0\r\n", "file");
  EXPECT_EQ(params.gravity, 1);
  EXPECT_EQ(params.substeps, 12);
}

TEST(Presets, MistakesAreNamedWithFileAndLine) {
  const auto reading = [](const std::string& line) {
    return [=] { parse_preset("# mine\n" + line, "my.toml"); };
  };
  EXPECT_THAT(reading("stifness = 5000"), fails_with("my.toml:2:", "nearest is 'stiffness'"));
  EXPECT_THAT(reading("gravity = 51"), fails_with("my.toml:2:", "from 0 to 50"));
  EXPECT_THAT(reading("gravity = 1,5"), fails_with("my.toml:2:", "decimal comma"));
  EXPECT_THAT(reading("gravity = nan"), fails_with("my.toml:2:", "not a number"));
  EXPECT_THAT(reading("substeps = 1.5"), fails_with("my.toml:2:", "whole number"));
  EXPECT_THAT(reading("palette = 'pink'"), fails_with("my.toml:2:", "dune, ash, ember"));
  EXPECT_THAT(reading("[physics]"), fails_with("my.toml:2:", "no sections"));
  EXPECT_THAT(reading("version = 4\nnovelty = 1"), fails_with("my.toml:2:", "version must be the number 1"));
  EXPECT_THAT(reading(""), fails_with("my.toml:", "no settings"));
  EXPECT_THAT(reading("gravity = 1\rdamping = 2\r"), fails_with("my.toml:2:", "end in CR alone"));
  EXPECT_THAT(reading("gravity = 1\r"), fails_with("my.toml:2:", "end in CR alone"));
  EXPECT_THAT(reading("gravity\u00A0= 1"), fails_with("my.toml:2:", "no-break space"));
  EXPECT_THAT(reading("gravity = 1\u00A0"), fails_with("my.toml:2:", "no-break space"));
  EXPECT_THAT(reading("palette = “ash”"), fails_with("my.toml:2:", "curly quotes"));
  EXPECT_THAT(reading("version = \"2\""), fails_with("my.toml:2:", "takes no quotes"));
}

TEST(Presets, AHugeNameOrValueGetsAShortRefusalAndAHugeCommentNone) {
  std::string dotted;
  for (int part = 0; part < 50000; ++part) dotted += part % 2 == 0 ? "a." : "'#,='.";
  const std::string huge(1000000, 'a');
  for (const std::string& line : {dotted + "a = 1", "[" + dotted + "a]", "a = {" + dotted + "a = 1}",
                                  huge + " = 1", "palette = '" + huge + "'"}) {
    EXPECT_THAT([&] { parse_preset(line, "my.toml"); },
                testing::ThrowsMessage<Error>(has_match("^my.toml:1: a name or a .{10,40}$")));
  }
  EXPECT_EQ(parse_preset("gravity = 2 # " + dotted, "my.toml").gravity, 2);
}

TEST(Text, TimesAreReadInBothForms) {
  EXPECT_EQ(parse_time("83.5"), 83.5);
  EXPECT_EQ(parse_time("1:23.5"), 83.5);
  EXPECT_EQ(parse_time("1:00:02"), 3602);
  for (const char* wrong : {"", "-1", "1:", ":5", "1:60", "1:2:3:4", "soon", "1,5"}) {
    EXPECT_THROW(parse_time(wrong), UsageError) << wrong;
  }
  EXPECT_EQ(format_time(3602.9), "1:00:02");
}

TEST(Text, AmountsSizesAndTimesAreReadAsPeopleTypeThem) {
  for (const char* text : {"100k", "100K", "0.1M", "0.1m", "100,000", "1e5", " 100 k "})
    EXPECT_EQ(parse_count(text, 2e6), 1e5) << text;
  EXPECT_EQ(parse_count("1,500,000", 2e6), 1.5e6);
  EXPECT_EQ(parse_count("1.1k", 2e6), 1100);
  EXPECT_EQ(parse_count("12.000", 200), 12);
  EXPECT_THAT([] { parse_count("100.000", 2e6); }, fails_with("ambiguous", "100000"));
  for (const char* wrong : {"k", "1kk", "10,00", "0,500", ",100", "1,0000", "1.000.000"})
    EXPECT_THROW(parse_count(wrong, 2e6), UsageError) << wrong;

  for (const auto& [text, size] : {std::pair{"1080p", Size{1920, 1080}},
                                   {"480P", {854, 480}},
                                   {"4K", {3840, 2160}},
                                   {"64×48", {64, 48}},
                                   {"64 X 48", {64, 48}}})
    EXPECT_EQ(parse_size(text), size) << text;
  for (const auto& [text, seconds] : {std::pair{"5s", 5.0},
                                      {"1m30s", 90},
                                      {"1M30", 90},
                                      {"1h 2min 3.5s", 3723.5},
                                      {"250ms", 0.25},
                                      {"1.5m", 90}})
    EXPECT_EQ(parse_time(text), seconds) << text;
  for (const char* wrong : {"s", "5s1m", "1m1m", "1h30", "-5s", "5 days"})
    EXPECT_THROW(parse_time(wrong), UsageError) << wrong;
  for (const auto& [text, bytes] :
       {std::pair{"10MiB", 10485760.0}, {"10 mb", 1e7}, {"10", 1e7}, {"500KiB", 512000}, {"500,000B", 5e5}})
    EXPECT_EQ(parse_bytes(text), bytes) << text;
  EXPECT_THAT([] { parse_bytes("500000"); }, fails_with("500000", "a bare number means MB"));
}

TEST(Text, AnyCountIsReadBackWithOrWithoutItsThousandsMarks) {
  check_property(200, [] {
    const int count = pick(1000, 2000000);
    std::string marked = std::to_string(count);
    for (auto at = std::ssize(marked) - 3; at > 0; at -= 3) marked.insert(at, 1, ',');
    RC_ASSERT(parse_count(marked, 2e6) == count);
    RC_ASSERT(parse_count(fmt::format("{}.{:03}k", count / 1000, count % 1000), 2e6) == count);
    std::ranges::replace(marked, ',', '.');
    RC_ASSERT_THROWS_AS(parse_count(marked, 2e6), UsageError);
  });
}

TEST(ParamsCommand, NamesAndValuesAreReadInAnyCaseAndEitherSpelling) {
  const Outcome plain = run_sandreel({"params", "--preset", "colour", "--set", "colouring=speed", "--set",
                                      "wind=false", "--set", "wind_speed=3", "--particles", "1500000"});
  const Outcome typed = run_sandreel({"Params", "--Preset", "Color", "--SET", "Coloring=SPEED", "--set",
                                      "WIND=Off", "--set", "wind-speed=3", "--particles", "1.5M"});
  EXPECT_EQ(typed.status, 0) << typed.err;
  EXPECT_EQ(typed.out, plain.out);
  EXPECT_EQ(parse_preset("Version = 1\nAuto_Threshold = true\nThreshold = 0.3\nColoring = 'Speed'", "file"),
            parse_preset("auto_threshold = true\nthreshold = 0.3\ncolouring = 'speed'", "file"));
  EXPECT_THAT(run_sandreel({"params", "--set", "banana=1"}).err,
              AllOf(HasSubstr("lists them"), testing::Not(HasSubstr("nearest"))));
}

TEST(ParamsCommand, AppliesThePresetAndThenTheSettings) {
  const Outcome outcome =
      run_sandreel({"params", "--set", "damping=12.5", "--preset", "classic", "--set", "substeps=7"});
  Params expected = load_preset("classic");
  expected.damping = 12.5;
  expected.substeps = 7;
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(parse_preset(outcome.out, "output"), expected);
}

TEST(ParamsCommand, ItHasTheDefaultLookOfEveryCommandAndWritesOneVersion) {
  const std::string text = run_sandreel({"params"}).out;
  EXPECT_EQ(parse_preset(text, "output"), load_preset("pour"));
  EXPECT_THAT(text, HasSubstr("\nversion = 3\n"));
}

TEST(ParamsCommand, TheReferencePageHoldsItsOutput) {
  EXPECT_THAT(read_file(SANDREEL_SOURCE "/docs/parameters.md"),
              HasSubstr("```toml\n" + format_preset({}) + "```\n"));
}

TEST(Keys, TheManualListsTheBindings) {
  EXPECT_THAT(read_file(SANDREEL_SOURCE "/docs/use.md"), HasSubstr(describe_keys()));
}

TEST(CommandLine, AWrongCallGivesOneLineAndStatus2) {
  const std::vector<std::pair<Words, std::string>> calls{
      {{"--bogus"}, "--bogus"},
      {{"render"}, "-o FILE"},
      {{"render", "-o", "out.xyz"}, ".mp4"},
      {{"params", "--set", "dampnig=1"}, "'damping'"},
      {{"params", "--set", "damping"}, "KEY=VALUE"},
      {{"bench", "--law", "hooke"}, "linear or hertz"},
      {{"bench", "--steps", "0"}, "--steps"},
      {{"bench", "--nx", "20000", "--ny", "20000"}, "at most"},
      {{"params", "--preset", "snad"}, "boids, boids-classic"},
      {{"--particles", "90000000"}, "from 100 to 16000000"},
      {{"--particles", "100.000"}, "ambiguous"},
      {{"--resume", "clip.mp4"}, "give no video"},
      {{"--size", "big"}, "960x720"},
      {{"--start", "1,5"}, "decimal comma"},
      {{"--renderer", "vulkan"}, "auto, gl or cpu"},
  };
  for (const auto& [words, cause] : calls) {
    const Outcome outcome = run_sandreel(words);
    EXPECT_EQ(outcome.status, 2) << words.back();
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
}

}  // namespace
}  // namespace sandreel::test
