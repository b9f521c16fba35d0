// Openings and closings.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "engine/offline.hpp"
#include "kit/show.hpp"
#include "params/cue_items.hpp"
#include "params/show.hpp"
#include "params/transitions.hpp"

namespace sandreel::test {
namespace {

using enum Transition;

Params cued(const std::string& preset, int particles, const std::string& cues) {
  return parse_preset(fmt::format("preset = '{}'\nparticles = {}\ncue = [{}]", preset, particles, cues), "");
}

Frame emblem() { return frame_of(disc({0.6F, 0.55F}, 0.28F)); }

bool is_in_sight(const Particle& grain) { return is_within(grain.position, glm::vec2(0), {kAspect, 1}); }
int in_sight(const Readback& now) {
  return static_cast<int>(std::ranges::count_if(now.particles, is_in_sight));
}
int held(const Readback& now) {
  return static_cast<int>(std::ranges::count(now.particles, Layer::kHeld, &Particle::layer));
}

TEST(Transitions, AClosingLastsUntilAnOpeningAndAFirstOpeningFindsThePictureEmpty) {
  Params show = cued("sand", 100,
                     "{at = 4, closing = 'wipe'}, {at = 7, closing = 'fall'}, {at = 8, over = 0.6, opening = "
                     "'pour'}, {at = 9, opening = 'heap'}");
  show.opening = Opening::kHeap;
  EXPECT_EQ(transitions_at(show, 1).opening.kind, kHeap);
  EXPECT_FALSE(transitions_at(show, 3).opening || transitions_at(show, 3).closing);
  EXPECT_EQ(transitions_at(show, 5).closing.part(), 0.5);
  EXPECT_TRUE(transitions_at(show, 7.5).closed());
  EXPECT_NEAR(transitions_at(show, 8.3).opening.part(), 0.5, 1e-9);
  EXPECT_FALSE(transitions_at(show, 9.5).opening || transitions_at(show, 9.5).closing);
  EXPECT_TRUE(transitions_at(show, 3, 3).opening) << "a range that begins there";
  EXPECT_FALSE(transitions_at(show, 5, 5).opening) << "but not in a closing";
  EXPECT_EQ(still_seconds(show), 12);
  EXPECT_TRUE(transitions_at(cued("sand", 100, "{at = 1, opening = 'pour'}"), 0.5).closed());
}

TEST(Transitions, AChangeAfterAClosingDoesNotGoIntoIt) {
  Params show = cued("sand", 100, "{at = 4, closing = 'blow'}");
  set_at(show, 5, {{row_named("gravity"), 1.0}});
  EXPECT_EQ(params_at(show, 0).gravity, 1);
}

/// Checks each frame: no grain jumps, fades, or vanishes in sight.
void expect_closing(const std::string& preset, Transition kind, int frames) {
  SCOPED_TRACE(fmt::format("{} {} in {} frames", preset, name_of(kind), frames));
  Show show(cued(preset, 1500,
                 fmt::format("{{at = 0.1, over = {}, closing = '{}'}}", frames / 30.0, name_of(kind))));
  const Frame picture = emblem();
  Readback last = show.hold(picture, on_gpu() ? 16 : 30);
  const int whole = held(last);
  ASSERT_GT(whole, 200);
  int lost = 0;
  show.play_frames([&](int) -> const Frame& { return picture; }, frames + 6,
                   [&](int frame, const Readback& now) {
                     std::map<std::uint64_t, Particle> by_id;
                     for (const Particle& grain : now.particles) by_id[grain.id] = grain;
                     ASSERT_EQ(by_id.size(), now.particles.size());
                     for (const Particle& before : last.particles) {
                       const auto after = by_id.find(before.id);
                       if (after == by_id.end()) {
                         lost += is_in_sight(before) ? 1 : 0;
                       } else {
                         ASSERT_LT(glm::distance(before.position, after->second.position), 10.0 / frames);
                       }
                     }
                     if (frame == 3 + frames / 2) {
                       EXPECT_GT(in_sight(now), whole / 20) << "too soon";
                     }
                     if (frame > 3 + frames) {
                       EXPECT_EQ(in_sight(now), 0) << frame;
                     }
                     last = now;
                   });
  EXPECT_EQ(lost, 0);
}

TEST(Closings, EachTakesEveryGrainOutOfTheFrameInItsTime) {
  int frames = 6;
  for (const char* preset : {"pour", "dyed", "sand", "classic", "strata", "boids", "boids-classic"}) {
    for (const Transition kind : kClosings) expect_closing(preset, kind, frames = 6 + (frames + 7) % 31);
  }
}

TEST(Closings, AMovingPictureThatIsSweptAwayLeavesNoGrainAndNoneTwice) {
  for (const char* preset : {"pour", "dyed"}) {
    for (const Transition kind : kClosings) {
      SCOPED_TRACE(fmt::format("{} {}", preset, name_of(kind)));
      Show show(cued(preset, 3000, fmt::format("{{at = 1, over = 1.5, closing = '{}'}}", name_of(kind))));
      int count = 0;
      show.play_film(
          [](int frame) {
            return disc({0.7F + 0.3F * std::sin(0.15F * to_float(frame)), 0.5F}, 0.3F);
          },
          150,
          [&](int, const Readback& now) {
            count = count_of(now.particles);
            ASSERT_EQ(count_of(ids_of(now)), count);
          });
      EXPECT_EQ(count, 0);
    }
  }
}

TEST(Closings, OnEitherSolver) {
  expect_closing("pour", kBlow, 10);
  expect_closing("boids", kWipe, 10);
}

TEST(Openings, ACuedOneBringsEveryKindOfParticleFromAboveInItsTime) {
  const Shape shape = disc({0.6F, 0.55F}, 0.31F);
  const Frame picture = emblem();
  for (const char* preset : {"pour", "dyed", "sand", "strata", "boids"}) {
    const int whole = held(Show(cued(preset, 1500, "{at = 9, zoom = 2}")).hold(picture, 30));
    for (const Transition kind : kOpenings) {
      SCOPED_TRACE(fmt::format("{} {}", preset, name_of(kind)));
      Show show(cued(preset, 1500, fmt::format("{{at = 0.1, over = 1.2, opening = '{}'}}", name_of(kind))));
      std::map<std::uint64_t, float> first_heights;
      show.play_frames([&](int) -> const Frame& { return picture; }, 40,
                       [&](int frame, const Readback& now) {
                         EXPECT_TRUE(frame >= 3 || now.particles.empty());
                         for (const Particle& grain : now.particles)
                           first_heights.emplace(grain.id, grain.start_position.y);
                       });
      Readback end = show.view({});
      std::erase_if(end.particles, [](const Particle& grain) { return grain.layer != Layer::kHeld; });
      EXPECT_GT(held(end), 0.85 * whole);
      EXPECT_GT(fraction_in(end, shape), 0.9);
      EXPECT_GT(mean_of(end, [&](const Particle& grain) { return first_heights[grain.id] > 1 ? 1 : 0; }),
                0.85);
    }
  }
}

TEST(Openings, TheSameGrainsRiseFromAHeapAndPouredOnesComeFromAbove) {
  const Shape picture = disc({0.67F, 0.7F}, 0.28F);
  for (const char* preset : {"pour", "sand"}) {
    SCOPED_TRACE(preset);
    Params params = with_particles(4000, preset);
    params.floor = false;  // or the dunes would be counted
    params.opening = Opening::kHeap;
    Show rising(params);
    const Readback heap = rising.hold(frame_of(picture), 20);
    EXPECT_LT(mean_of(heap, [](const Particle& grain) { return grain.position.y; }), 0.16);
    EXPECT_LT(fraction_in(rising.play(picture, 15), picture), 0.3);
    const Readback risen = rising.play(picture, 55);
    EXPECT_GT(fraction_in(risen, picture), 0.9);
    const std::set<std::uint64_t> heaped = ids_of(heap);
    EXPECT_GT(mean_of(risen, [&](const Particle& grain) { return heaped.contains(grain.id) ? 1 : 0; }), 0.95);

    params.opening = Opening::kPour;
    Show pouring(params);
    EXPECT_THAT(pouring.hold(frame_of(picture), 5).particles, testing::IsEmpty());
    EXPECT_GT(mean_of(pouring.play(picture, 4), [](const Particle& grain) { return grain.position.y; }), 0.7);
    EXPECT_GT(fraction_in(pouring.play(picture, 90), picture), 0.8);
  }
}

TEST(Transitions, ASeekGivesWhatTheCuesSayAndOnlyAStartPlaysTheOpeningAgain) {
  ScriptedSource source;
  source.frames = {emblem()};
  Params show = cued("sand", 100, "{at = 70, closing = 'fall'}");
  show.opening = Opening::kHeap;
  Scheduler scheduler(show);
  scheduler.set_source(source, Handover::kRestart);
  const double mark = 20;
  for (const double time : {50, 55, 10, 50, 71, 80, 20, 30, 0}) {
    scheduler.jump_to(time, 0, mark);
    const StepInput input = scheduler.next_step().value();
    const bool start = time == 50 || time == mark || time == 0;
    EXPECT_EQ(input.restart, start || time == 80) << time;
    EXPECT_EQ(static_cast<bool>(input.transitions.opening), start) << time;
    EXPECT_EQ(static_cast<bool>(input.transitions.closing), time > 70) << time;
  }
}

TEST(Transitions, ARenderThatStartsInAClosingHasWhatIsLeftByThen) {
  for (const char* preset : {"pour", "classic"}) {
    const auto held_from = [&](double start) {
      ScriptedSource source;
      source.frames = {emblem()};
      return held(Readback(
          OfflineRun(source, make_test_solver(1), cued(preset, 1500, "{at = 1, closing = 'wipe'}"), start)
              .at(start)));
    };
    const int whole = held_from(0);
    EXPECT_THAT(held_from(1.6), testing::AllOf(testing::Gt(whole / 10), testing::Lt(whole * 9 / 10)))
        << preset;
    EXPECT_EQ(held_from(3), 0) << preset;
  }
}

TEST(CueItems, ATakeIsOneItemAndEachEditChangesOnlyItsOwn) {
  const Cues cues =
      cued("sand", 100, "{at = 1, take = 3, zoom = 2}, {at = 2, hold = 0}, {at = 3, take = 3, zoom = 1}")
          .cues;
  const std::vector<CueItem> items = items_of(cues);
  ASSERT_EQ(items.size(), 2U);
  EXPECT_EQ(items[0].end, 3);
  EXPECT_EQ(
      moved_to(cues, items[0], 5),
      cued("sand", 100, "{at = 2, hold = 0}, {at = 5, take = 3, zoom = 2}, {at = 7, take = 3, zoom = 1}")
          .cues);
  const Cues placed = without(cues, items[0]);
  EXPECT_EQ(with_transition(placed, items_of(placed)[0], kWipe),
            cued("sand", 100, "{at = 2, hold = 0, closing = 'wipe'}").cues);

  const Cues closing = with_transition_at(with_transition_at({}, 6.7304, kFall, 8), 6.73, kBlow, 8);
  EXPECT_EQ(closing, cued("sand", 100, "{at = 6.73, over = 1.27, closing = 'blow'}").cues);
  EXPECT_EQ(with_length(closing, items_of(closing)[0], -1).list()[0].over, kShortestTransition);
}

}  // namespace
}  // namespace sandreel::test
