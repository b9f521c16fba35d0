// Numbers that follow the sound.
#include "params/follow.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kit/properties.hpp"
#include "kit/show.hpp"
#include "params/show.hpp"
#include "params/take.hpp"
#include "support/error.hpp"

namespace sandreel::test {
namespace {

std::string follow_text(const char* from, const char* to, const char* range) {
  return fmt::format("[[follow]]\nfrom = '{}'\nto = '{}'\nrange = {}\n", from, to, range);
}

Params following(const std::string& text) { return parse_preset(text, "show.toml"); }

Signals all_at(float amount) {
  Signals signals;
  signals.quick.fill(amount);
  signals.slow.fill(amount);
  return signals;
}

TEST(Follows, ANumberRunsThroughItsRangeAsItsSliderDoes) {
  const Params show =
      following("preset = 'pour'\n" + follow_text("bass", "hold", "[1, 0.3]") +
                follow_text("Treble", "zoom", "[1, 4]") + follow_text("level", "mark_time", "[0, '2']") +
                follow_text("CC7", "gravity", "[0, 20]") + follow_text("cc\u00A08", "beat", "[0, 1]"));
  const Params silent = params_at(show, 0);
  EXPECT_EQ(silent, load_preset("pour"));
  const Params loud = params_at(show, 0, all_at(1));
  EXPECT_EQ(loud.hold, 0.3F);
  EXPECT_EQ(loud.zoom, 4);
  EXPECT_EQ(loud.mark_time, 2);
  EXPECT_EQ(loud.gravity, silent.gravity);
  const Params only_treble = params_at(show, 0, {.quick = {0, 0, 0, 0.5F, 0}});
  EXPECT_EQ(only_treble.hold, 1);
  EXPECT_FLOAT_EQ(only_treble.zoom, 2);
}

TEST(Follows, ACueATakeOrASettingMovesTheWholeRange) {
  Params show =
      following(follow_text("bass", "hold", "[0.9, 0.5]") + follow_text("beat", "zoom", "[1, 1.5]") +
                "[[cue]]\nat = 1\nzoom = 2\n[[cue]]\nat = 2\nhold = 0");
  EXPECT_FLOAT_EQ(params_at(show, 0).hold, 0.9F);
  EXPECT_FLOAT_EQ(params_at(show, 1).zoom, 2);
  EXPECT_FLOAT_EQ(params_at(show, 1, all_at(1)).zoom, 3);
  EXPECT_EQ(params_at(show, 2).hold, 0);
  EXPECT_EQ(params_at(show, 2, all_at(1)).hold, 0);
  EXPECT_THAT(range_in(show, "zoom"), testing::Pair(1, testing::DoubleNear(3, 1e-9)));

  Take take(show.cues, 0.5);
  take.write(show.cues, {{row_named("hold"), 0.75}});
  EXPECT_FLOAT_EQ(params_at(take.over(show), 0.5, all_at(1)).hold, 0.25F);
  Params replayed = show;
  replayed.cues = take.merged_into(show.cues);
  EXPECT_FLOAT_EQ(params_at(replayed, 0.5, all_at(1)).hold, 0.25F);

  show.hold = 0.75F;
  EXPECT_FLOAT_EQ(params_at(following(format_values(show)), 0, all_at(1)).hold, 0.25F);
}

TEST(Follows, AnyAreWrittenReadBackAndStayWithinTheirBounds) {
  check_property(60, [] {
    Params show;
    for (const ParamSpec& spec : param_table()) {
      if (!spec.is_number() || pick(0, 7) > 0) continue;
      const auto any = [&] { return spec.nearest(std::lerp(spec.min, spec.max, pick(0, 20) / 20.0)); };
      spec.set(show, any());
      show.follows[row_of(spec)] = pick(0, 5) == 0
                                       ? Follow{Knob{pick(0, kMidiMax)}, {any(), any()}}
                                       : Follow{static_cast<Signal>(pick(0, 4)), {any(), any()}, any()};
    }
    RC_ASSERT(following(format_preset(show)) == show);
    const Params now = params_at(show, 0, all_at(to_float(pick(0, 10)) / 10));
    for (const auto& [row, follow] : show.follows) {
      const ParamSpec& spec = param_table()[row];
      const auto [least, most] = range_in(show, spec.name);
      RC_ASSERT(spec.get(now) >= spec.nearest(least) && spec.get(now) <= spec.nearest(most));
    }
  });
}

TEST(Follows, MistakesAreNamedWithTheirLine) {
  const std::string good = follow_text("bass", "hold", "[1, 0]");
  for (const auto& [lines, message] : std::vector<std::pair<std::string, std::string>>{
           {follow_text("drums", "hold", "[1, 0]"),
            "2: from: must be one of level, bass, middle, treble, beat"},
           {follow_text("cc 128", "hold", "[1, 0]"), "2: from: must be"},
           {follow_text("cc", "hold", "[1, 0]"), "2: from: must be"},
           {follow_text("bass", "hlod", "[1, 0]"), "3: there is no parameter 'hlod'"},
           {follow_text("bass", "palette", "[1, 0]"), "3: to: palette is no number"},
           {follow_text("bass", "hold", "[1, 2]"), "4: hold: must be from 0 to 1"},
           {follow_text("bass", "hold", "[1, 0,3]"), "4: range: must be two numbers"},
           {follow_text("bass", "hold", "1, 0"), "4: range: must be two numbers"},
           {"[[follow]]\nfrom = 'bass'", "1: a follow needs its number"},
           {"[[follow]]\nto = 'hold'", "1: a follow needs what it follows"},
           {"[[follow]]\nto = 'hold'\nfrom = 'bass'", "1: a follow needs its values"},
           {"[follow]\nto = 'hold'", "1: each follow begins with a line [[follow]]"},
           {good + "gravity = 3", "5: a follow has no 'gravity'"},
           {good + good, "5: an earlier follow has the same number"}}) {
    EXPECT_THAT([text = lines] { following(text); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("show.toml:" + message)));
  }
}

TEST(Follows, AFileKeepsThoseOfItsPresetUnlessItHasItsOwnForThatNumber) {
  const auto open = [](const std::string& /*name*/) {
    return following(follow_text("bass", "hold", "[1, 0]") + follow_text("beat", "zoom", "[1, 2]"));
  };
  bool gives_count = false;
  const Params show = parse_preset("preset = 'mine'\n" + follow_text("level", "zoom", "[2, 3]") +
                                       follow_text("level", "particles", "['1k', 9000]"),
                                   "show.toml", open, &gives_count);
  EXPECT_EQ(params_at(show, 0, all_at(1)).hold, 0);
  EXPECT_FLOAT_EQ(params_at(show, 0, all_at(1)).zoom, 3);
  EXPECT_EQ(heaviest_physics(show).particles, 9000);
  EXPECT_TRUE(gives_count);
}

/// Steps through a second with one beat, at 0.5 s.
std::vector<StepInput> steps_with_a_beat(const Params& show, double rate) {
  ScriptedSource source;
  source.frames = {Frame{}};
  source.sounds = [](double from, double to) {
    return SoundLevels{.beat = from < 0.49 && to >= 0.49 ? 1.F : 0.F};
  };
  Scheduler scheduler(show);
  scheduler.set_source(source, Handover::kRestart);
  std::vector<StepInput> steps;
  for (int step = 1; step <= rate; ++step) steps.push_back(scheduler.next_step(1, step / rate).value());
  steps.push_back(scheduler.paused_step().value());
  return steps;
}

TEST(Follows, ABeatActsInItsStepAndDiesAwayAlikeAtAnyRate) {
  const Params show = following(follow_text("beat", "gravity", "[0, 10]"));
  const std::vector<StepInput> slow = steps_with_a_beat(show, 30);
  const std::vector<StepInput> fast = steps_with_a_beat(show, 60);
  EXPECT_EQ(slow[13].params.gravity, 0);
  EXPECT_EQ(slow[14].params.gravity, 10);
  EXPECT_NEAR(slow[17].params.gravity, 10 * std::exp(-0.1 / 0.12), 0.01);
  EXPECT_NEAR(fast[35].params.gravity, slow[17].params.gravity, 0.01);
  EXPECT_GT(slow[29].params.gravity, 0);
  EXPECT_EQ(slow[30].params.gravity, slow[29].params.gravity);  // a pause holds it
}

TEST(Follows, TheCountSwellsWithTheSoundAndNeverJumps) {
  const std::vector<StepInput> steps =
      steps_with_a_beat(following(follow_text("beat", "particles", "[1000, 4000]")), 30);
  for (std::size_t k = 1; k < steps.size(); ++k)
    EXPECT_NEAR(steps[k].params.particles, steps[k - 1].params.particles,
                0.125 * steps[k - 1].params.particles);
  EXPECT_EQ(steps[13].params.particles, 1000);
  EXPECT_GT(steps[29].params.particles, 1200);
}

}  // namespace
}  // namespace sandreel::test
