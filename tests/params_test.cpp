#include <gmock/gmock.h>

#include "kit/process.hpp"
#include "kit/properties.hpp"
#include "params/preset.hpp"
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
      spec.set(params, spec.min + (spec.max - spec.min) * fraction);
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
  EXPECT_EQ(preset_names(), (Words{"sand", "boids", "boids-classic", "classic", "colour", "dry-sand", "fine",
                                   "ink", "marbles", "snow", "sparks", "stipple", "strata", "wet-sand"}));
  EXPECT_EQ(load_preset("sand"), Params{});
  EXPECT_EQ(Params{}.particles, 30000);
  EXPECT_FALSE(load_preset("classic").wind);
  EXPECT_EQ(load_preset("classic").population, PopulationRule::kFixed);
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
  EXPECT_THAT(reading("version = 2\nnovelty = 1"), fails_with("my.toml:2:", "version must be the number 1"));
  EXPECT_THAT(reading(""), fails_with("my.toml:", "no settings"));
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

TEST(ParamsCommand, AppliesThePresetAndThenTheSettings) {
  const Outcome outcome =
      run_sandreel({"params", "--set", "damping=12.5", "--preset", "classic", "--set", "substeps=7"});
  Params expected = load_preset("classic");
  expected.damping = 12.5;
  expected.substeps = 7;
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(parse_preset(outcome.out, "output"), expected);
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
      {{"params", "--preset", "snad"}, "sand, boids"},
      {{"--particles", "9000000"}, "from 100 to 2000000"},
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
