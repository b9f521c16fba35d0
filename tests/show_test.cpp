// Cues, takes and the camera.
#include "params/show.hpp"

#include <gmock/gmock.h>

#include "draw/framing.hpp"
#include "kit/properties.hpp"
#include "kit/show.hpp"
#include "params/colours.hpp"
#include "params/take.hpp"
#include "support/error.hpp"

namespace sandreel::test {
namespace {

Params show_of(const std::string& text) { return parse_preset(text, "show.toml"); }

TEST(Cues, NumbersEaseFromWhereTheyAreAndChoicesSwitchAtOnce) {
  const Params show = show_of(R"(
    version = 2
    preset = "pour"
    gravity = 10
    [[cue]]
    at = "1:02"
    over = 2
    gravity = 20
    zoom = 4
    floor = false
    [[cue]]
    at = 63
    over = "2s"
    ease = "linear"
    gravity = 5)");
  EXPECT_EQ(params_at(show, 61.99).gravity, 10);
  EXPECT_TRUE(params_at(show, 61.99).floor);
  EXPECT_FALSE(params_at(show, 62).floor);
  EXPECT_FLOAT_EQ(params_at(show, 62.5).gravity, 10 + 10 * 0.15625F);
  EXPECT_FLOAT_EQ(params_at(show, 63).zoom, 2);
  EXPECT_FLOAT_EQ(params_at(show, 63.5).gravity, 12.5F);
  EXPECT_EQ(params_at(show, 99).gravity, 5);
  EXPECT_EQ(params_at(show, 99).damping, load_preset("pour").damping);
  EXPECT_EQ(settled_at(show, 62).zoom, 4);
}

TEST(Cues, APresetBringsAllButTheCameraAndItsColoursBlend) {
  const Params show = show_of(
      "zoom = 2\ncolours = '#ff0000'\nbackground = '#000000'\n[[cue]]\nat = 1\nover = 2\npreset = "
      "'Starlings'\nbackground = '#0000c8'");
  Params expected = load_preset("starlings");
  expected.zoom = 2;
  expected.background = {0xC8};
  EXPECT_EQ(params_at(show, 3), expected);
  const Params halfway = params_at(show, 2);
  EXPECT_EQ(halfway.background, ColourList{100});
  EXPECT_LT(glm::distance(shades_of(halfway)[0], (glm::vec3(1, 0, 0) + shades_of(expected)[0]) / 2.F), 0.05);
  const Params palettes = show_of("[[cue]]\nat = 0\nover = 1\npalette = 'frost'");
  EXPECT_LT(glm::distance(shades_of(params_at(palettes, 0.01))[128], shades_of(Params{})[128]), 0.02);
  EXPECT_LT(glm::distance(shades_of(params_at(palettes, 0.99))[128], shades_of(params_at(palettes, 1))[128]),
            0.02);
}

Params any_show(int cues) {
  Params show = load_preset(*rc::gen::elementOf(preset_names()));
  std::vector<Cue> list;
  for (int k = 0; k < cues; ++k) {
    Cue& cue = list.emplace_back(Cue{pick(0, 5000) / 1000.0, pick(0, 3) / 2.0, pick(0, 1) == 1, pick(0, 2)});
    if (pick(0, 4) == 0) cue.preset = *rc::gen::elementOf(preset_names());
    if (pick(0, 4) == 0) cue.tool = {static_cast<Tool>(pick(0, 3)), {to_float(pick(-9, 9)) / 7, 0.3F}, 0.5F};
    if (pick(0, 2) == 0) cue.transition = static_cast<Transition>(pick(1, 5));
    Params values;
    const ParamSpec& spec = param_table()[pick(0, count_of(param_table()) - 1)];
    set_within(spec, values, pick(0, 100) / 100.0);
    if (spec.name == std::string_view("opening")) continue;
    cue.values[row_of(spec)] = value_of(spec, values);
  }
  show.cues = Cues(list);
  return show;
}

TEST(Cues, AnyShowIsReadBackAsItWasWrittenAndStaysWithinItsRange) {
  check_property(60, [] {
    const Params show = any_show(pick(0, 30));
    RC_ASSERT(parse_preset(format_preset(show), "") == show);
    RC_ASSERT(parse_preset(format_values(show), "") == show);
    const Params now = params_at(show, pick(0, 7000) / 1000.0);
    for (const ParamSpec& spec : param_table()) {
      if (spec.kind() == ParamKind::kColours) continue;
      const auto [least, most] = range_in(show, spec.name);
      RC_ASSERT(spec.get(now) >= least - 1e-6 * std::abs(least) &&
                spec.get(now) <= most + 1e-6 * std::abs(most));
    }
  });
}

TEST(Cues, AChangeAtAnyTimeIsWhatIsThenInEffect) {
  check_property(100, [] {
    Params show = any_show(pick(0, 8));
    const double time = pick(0, 6000) / 1000.0;
    const ParamSpec& spec = param_table()[pick(0, count_of(param_table()) - 1)];
    Params wanted = settled_at(show, time);
    const Params before = wanted;
    set_within(spec, wanted, pick(0, 100) / 100.0);
    set_at(show, time, changes_between(before, wanted));
    wanted.cues = show.cues;
    RC_ASSERT(settled_at(show, time) == wanted);
  });
}

TEST(Cues, ABadOneGetsItsFileLineAndCause) {
  for (const auto& [lines, message] : std::vector<std::pair<std::string, std::string>>{
           {"[[cue]]\nzoom = 2", "2: a cue needs its time"},
           {"[[cue]]\nat = 'soon'", "3: at: "},
           {"[[cue]]\nat = 1:02.5", "3: a time needs quotes"},
           {"[[cue]]\nat = 1\nover = -1", "4: over: "},
           {"[[cue]]\nat = 1\nzom = 2", "4: there is no parameter 'zom'; the nearest is 'zoom'"},
           {"[[cue]]\nat = 1\nzoom = 0.5", "4: zoom: must be from 1 to 64"},
           {"[[cue]]\nat = 1\npreset = 'sprks'", "4: there is no built-in preset 'sprks'"},
           {"[[cue]]\nat = 1\ntool = 'blast'", "2: a tool needs x and y"},
           {"[[cue]]\nat = 1\nopening = 'formed'", "4: opening: in a cue it must be one of pour, heap"},
           {"[[cue]]\nat = 1\nclosing = 'fade'", "4: closing: in a cue it must be one of fall, blow, wipe"},
           {"[[cue]]\nat = 1\nopening = 'pour'\nclosing = 'fall'",
            "5: a cue has an opening or a closing, not both"},
           {"closing = 'fall'", "2: a closing needs its time"},
           {"[cue]\nat = 1", "2: each cue begins with a line [[cue]]"}}) {
    EXPECT_THAT([text = "version = 2\n" + lines] { show_of(text); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("show.toml:" + message)));
  }
}

TEST(Cues, TheirCountsKeepTheirProportions) {
  Params show =
      show_of("particles = 1000\n[[cue]]\nat = 1\npreset = 'boids'\n[[cue]]\nat = 2\nparticles = 500");
  scale_count(show, 2);
  EXPECT_EQ(params_at(show, 0).particles, 2000);
  EXPECT_EQ(params_at(show, 1).particles, 2 * load_preset("boids").particles);
  EXPECT_EQ(params_at(show, 2).particles, 1000);
}

TEST(Cues, TheyActOnTheirFrameAndTheParticlesCarryOn) {
  Show show(show_of(R"(particles = 3000
    cue = [{at = 0.5, simulation = "boids"}, {at = 0.7, simulation = "sand"}, {at = 1, tool = "blast", x = 0.6, y = 0.5}])"));
  std::set<std::uint64_t> ids;
  show.play_film(
      [](int) {
        return disc({0.6F, 0.5F}, 0.3F);
      },
      31,
      [&](int frame, const Readback& now) {
        EXPECT_EQ(now.boids, frame >= 15 && frame < 21) << frame;
        EXPECT_EQ(now.stats.tools_active, frame == 31) << frame;
        if (frame == 10) ids = ids_of(now);
        if (frame == 30) {
          EXPECT_EQ(ids_of(now), ids);
        }
      });
}

/// Drags gravity along a curve, as a hand would, with a picture every 7 ms.
void perform(Params& show, double from, double to, const std::function<float(double)>& gravity) {
  Take take(show.cues, from);
  for (int tick = 0; from + 0.007 * tick < to; ++tick) {
    const double time = from + 0.007 * tick;
    take.advance(show.cues, time);
    if (settled_at(take.over(show), time).gravity != gravity(time))
      take.write(show.cues, {{row_of(find_param("gravity")), gravity(time)}});
  }
  show.cues = take.merged_into(show.cues);
}

TEST(Takes, APlacedCueTakesOverFromAValueThatIsHeldAndIsNeverChanged) {
  const Params show = show_of("[[cue]]\nat = 2\ngravity = 9");
  Take take(show.cues, 1);
  take.write(show.cues, {{row_of(find_param("gravity")), 1.0}});
  take.advance(show.cues, 1.9);
  EXPECT_EQ(params_at(take.over(show), 1.9).gravity, 1);
  take.advance(show.cues, 2.1);
  EXPECT_EQ(params_at(take.over(show), 2.1).gravity, 9);
  EXPECT_EQ(take.merged_into(show.cues).list().back(), show.cues.list().back());
}

TEST(Takes, AMoveIsReplayedWithinAFrameAndALaterTakeReplacesOnlyItsOwnStretch) {
  Params show = show_of("[[cue]]\nat = 2.5\nzoom = 2");
  perform(show, 1, 4, [](double time) { return to_float(10 * time); });
  EXPECT_LT(show.cues.list().size(), 100U);
  perform(show, 2, 3, [](double /*time*/) { return 1.F; });
  EXPECT_EQ(params_at(show, 0.9).gravity, Params{}.gravity);
  for (const double time : {1.2, 1.9, 3.4, 3.9})
    EXPECT_NEAR(params_at(show, time).gravity, 10 * time, 10.0 / 30) << time;
  for (const double time : {2.04, 2.5, 2.99}) EXPECT_EQ(params_at(show, time).gravity, 1) << time;
  EXPECT_EQ(params_at(show, 2.5).zoom, 2);
}

TEST(Takes, AStrokeIsThinnedAndIsLetGoAtTheEnd) {
  Take take({}, 5);
  for (int tick = 0; tick < 1000; ++tick) {
    take.advance({}, 5 + tick / 1000.0);
    take.write({Tool::kPlough, {to_float(tick) / 1000, 0.5F}});
  }
  const Cues cues = take.merged_into({});
  EXPECT_THAT(cues.list().size(), testing::AllOf(testing::Gt(25U), testing::Lt(70U)));
  for (const Cue& cue : cues.list())
    EXPECT_NEAR(cue.tool.value_or(ToolEvent{}).position.x, cue.at - 5, 0.002);
  EXPECT_EQ(cues.list().back().tool.value_or(ToolEvent{Tool::kBlast}).tool, Tool::kNone);
}

TEST(Takes, AStrokeThatIsCutShortByALaterTakeStillEnds) {
  Cues cues;
  for (const double start : {1, 2}) {
    Take take(cues, start);
    for (int tick = 0; tick < 40; ++tick) {
      take.advance(cues, start + tick / 20.0);
      take.write({Tool::kPlough, {0.5F, 0.5F}});
    }
    Params show;
    show.cues = cues;
    EXPECT_FALSE(take.over(show).cues.plays_tool({.tool = ToolEvent{Tool::kPlough}})) << "meanwhile";
    cues = take.merged_into(cues);
  }
  EXPECT_NE(stroke_at(cues, 3.5), nullptr);
  const Cues first = cues.edited(
      [](std::vector<Cue>& all) { std::erase_if(all, [](const Cue& cue) { return cue.take == 2; }); });
  EXPECT_NE(stroke_at(first, 1.9), nullptr);
  EXPECT_EQ(stroke_at(first, 2.1), nullptr);
}

class Scheduling : public testing::Test {
 protected:
  void begin(const std::string& text, double time) {
    source.frames = {frame_of(plain(true))};
    scheduler.set_params(show_of(text));
    scheduler.set_source(source, Handover::kRestart);
    scheduler.jump_to(time);
    step();
  }
  StepInput step() { return scheduler.next_step().value_or(StepInput{}); }
  std::vector<Tool> tools() {
    std::vector<Tool> used;
    for (const ToolEvent& event : step().tool_events) used.push_back(event.tool);
    return used;
  }

  ScriptedSource source;
  Scheduler scheduler{Params{}};
};

TEST_F(Scheduling, NoToolIsLostInSkippedFramesOrLeftHeld) {
  begin(R"(cue = [{at = 5.1, tool = "blast", x = 0, y = 0}, {at = 5.2, tool = "plough", x = 0, y = 0}])", 5);
  scheduler.jump_to(5.3);
  EXPECT_THAT(tools(), testing::ElementsAre(Tool::kBlast, Tool::kPlough));
  scheduler.jump_to(5.05);  // as a pause does
  for (int steps = 0; steps < 10; ++steps) EXPECT_THAT(tools(), testing::IsEmpty());
  scheduler.set_params(show_of("cue = [{at = 1, zoom = 2}]"));
  EXPECT_THAT(tools(), testing::ElementsAre(Tool::kNone));
}

TEST(Camera, ItLooksWhereItIsPannedWhateverTheFrameAndStopsAtTheEdge) {
  Look look;
  look.zoom = 4;
  look.pan_x = 0.3F;
  look.pan_y = -0.2F;
  for (const Size frame : {Size{640, 480}, Size{1920, 1080}, Size{1080, 1920}}) {
    for (const auto& [poured, fill] : {std::pair{false, false}, {true, false}, {true, true}})
      EXPECT_LT(glm::distance(pan_of(frame_look(kAspect, frame, poured, fill, look), kAspect), {0.3F, -0.2F}),
                0.002F);
  }
  look = {.colours = {}, .background = {}, .pan_x = 5};
  EXPECT_NEAR(pan_of(frame_look(kAspect, {1080, 1920}, true, true, look), kAspect).x, (kAspect - 0.5625) / 2,
              0.002);
  EXPECT_EQ(crop_gain(kAspect, {640, 480}), 1);
  EXPECT_NEAR(crop_gain(kAspect, {1080, 1920}), 16.0 * 16 / 81, 0.01);
}

}  // namespace
}  // namespace sandreel::test
