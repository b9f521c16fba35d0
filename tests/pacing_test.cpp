#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "engine/count_finder.hpp"
#include "engine/cpu_capacity.hpp"
#include "engine/governor.hpp"
#include "engine/playhead.hpp"
#include "kit/properties.hpp"
#include "media/clock.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

constexpr double kFrame = 1.0 / 30;

TEST(MediaClock, SmoothsJitterAndFollowsAJump) {
  MediaClock clock;
  clock.set_rate(0, 2);
  for (int tick = 1; tick <= 600; ++tick) {
    const double wall = tick / 60.0;
    clock.steer(wall, 2.002 * wall + 0.02 * (hash_unit(tick, 0) - 0.5));
    ASSERT_NEAR(clock.time(wall), 2.002 * wall, 0.006);
  }
  clock.steer(10, 50);
  clock.set_rate(11, 0);
  EXPECT_DOUBLE_EQ(clock.time(99), 52);
}

TEST(Governor, ShedsWhatDoesNotFitAndRecovers) {
  Governor governor;
  const auto run = [&](double full_load, int steps, double slack) {
    for (int step = 0; step < steps; ++step) {
      governor.observe(kFrame * full_load * (0.2 + 0.8 * governor.effort()), kFrame, slack);
    }
    return governor.effort();
  };
  EXPECT_EQ(run(0.9, 60, 0), 1);
  EXPECT_EQ(run(3, 2, 0.09), 1) << "steps done ahead absorb a burst";
  EXPECT_EQ(run(1.5, 60, 0), 0.5);
  EXPECT_EQ(run(20, 60, -1), 0.25);
  EXPECT_EQ(run(0.6, 60, 0.1), 1);
}

TEST(Governor, SettlesOnWhatFitsHoweverTheCostDependsOnTheEffort) {
  check_property(200, [] {
    const double fixed = pick(0, 60) / 100.0;  // the part of the cost that cannot be shed
    const double power = pick(70, 130) / 100.0;
    const double full_load = pick(30, 300) / 100.0;
    const auto load_at = [&](double effort) {
      return full_load * (fixed + (1 - fixed) * std::pow(effort, power));
    };
    Governor governor;
    double slack = 0.1;
    double effort = 0;
    int late = 0;
    constexpr int kSteps = 600;
    for (int step = -60; step < kSteps; ++step) {
      const double cost = kFrame * load_at(governor.effort()) * (0.9 + 0.2 * hash_unit(step + 60, 3));
      slack = std::clamp(slack + kFrame - cost, -0.04, 0.1);
      governor.observe(cost, kFrame, slack);
      if (step < 0) continue;
      effort += governor.effort() / kSteps;
      late += slack < 0 ? 1 : 0;
    }
    if (load_at(0.25) < 0.85) RC_ASSERT(late < kSteps / 20);
    for (const double level : {1.0, 0.75, 0.5}) {
      if (load_at(level) < 0.75) RC_ASSERT(effort > 0.98 * level);
    }
  });
}

std::vector<State> states(int first, int count, std::uint64_t generation = 1) {
  std::vector<State> made;
  for (int frame = first; frame < first + count; ++frame) {
    auto snapshot = std::make_shared<Snapshot>();
    snapshot->start_time = (frame - 1) * kFrame;
    snapshot->time = frame * kFrame;
    made.push_back({.snapshot = snapshot, .generation = generation});
  }
  return made;
}

Transport running_at(double time) { return {.controls = {}, .time = time, .running = true}; }

TEST(Playhead, AFastDisplayGetsANewPlaceAtEachRefresh) {
  Playhead playhead;
  playhead.add(states(1, 30));
  for (int refresh = 1; refresh < 130; ++refresh) {
    const double time = refresh / 144.0;
    ASSERT_NEAR(playhead.advance(running_at(time), {time, 0.01, 1 / 144.0, false}).time(), time + 0.01, 1e-4);
  }
}

TEST(Playhead, ASlowRendererGetsWholeStatesCentredOnTheirTimes) {
  Playhead playhead;
  playhead.add(states(1, 30));
  for (int tick = 20; tick < 900; tick += 7) {
    const double time = tick * 0.001 + 0.0001;
    const Moment& moment = playhead.advance(running_at(time), {time, 0, 0.03, true});
    ASSERT_EQ(moment.progress, 1);
    ASSERT_NEAR(moment.time(), time, kFrame / 2);
  }
}

TEST(Playhead, StatesFromBeforeASeekAreNeverShown) {
  Playhead playhead;
  playhead.add(states(100, 3));
  playhead.add(states(10, 3, 2));
  EXPECT_DOUBLE_EQ(playhead.advance(running_at(11 * kFrame), {0, 0, 0.03, true}).time(), 11 * kFrame);
  EXPECT_DOUBLE_EQ(playhead.advance(running_at(101 * kFrame), {0, 0, 0.03, true}).time(), 12 * kFrame);
}

TEST(Playhead, AParticlePartwayLiesBetweenItsTwoPlaces) {
  const Particle grain = interpolate({.position = {1, 2}, .radius = 0.4F, .start_position = {0, 4}}, 0.25F);
  EXPECT_EQ(grain.position, glm::vec2(0.25F, 3.5F));
  EXPECT_FLOAT_EQ(grain.radius, 0.1F);
}

/// The counts that are played in turn on a machine that just keeps up with `capacity` in a full scene.
/// `fullness_at` gives each second's particles, over the count.
std::vector<int> counts_on(CountFinder& finder, double capacity,
                           const std::function<double(int)>& fullness_at) {
  std::vector<int> counts{finder.count()};
  for (int step = 0; step < 120 * 30; ++step) {
    const double fullness = fullness_at(step / 30);
    const double load =
        std::pow(finder.count() / capacity, 1.1) * (0.4 + 0.6 * fullness) * (0.9 + 0.2 * hash_unit(step, 1));
    finder.observe({kFrame, load, load > 1, round_to_int(fullness * finder.count())});
    if (finder.count() != counts.back()) counts.push_back(finder.count());
  }
  return counts;
}

TEST(CountFinder, SettlesBelowWhatTheMachineCanPlayAndNeverRisesAfterAFall) {
  check_property(200, [] {
    const double capacity = pick(15000, 350000);
    const int film = pick(0, 1000);
    const int black_opening = pick(0, 20);
    CountFinder finder(30000);
    const std::vector<int> counts = counts_on(finder, capacity, [&](int second) {
      return second < black_opening ? 0 : hash_unit(second / 5, film);
    });
    RC_ASSERT(counts.size() <= 6U);
    RC_ASSERT(std::is_sorted(std::ranges::max_element(counts), counts.end(), std::greater{}));
    RC_ASSERT(counts.back() < 1.05 * capacity && counts.back() > 0.4 * capacity);
  });
}

TEST(CountFinder, KeepsToItsRangeAndLearnsNothingFromABlackPicture) {
  const auto full = [](int /*second*/) { return 1.0; };
  CountFinder finder(30000);
  EXPECT_EQ(counts_on(finder, 1e9, [](int /*second*/) { return 0.0; }).back(), 30000);
  EXPECT_EQ(counts_on(finder, 1e9, full).back(), 300000);
  EXPECT_TRUE(finder.can_fall());
  EXPECT_EQ(counts_on(finder, 100, full).back(), 9000);
  EXPECT_FALSE(finder.can_fall());
  EXPECT_EQ(counts_on(finder, 1e9, full).back(), 9000);
  finder.search_again();
  EXPECT_GT(counts_on(finder, 1e9, full).back(), 100000);
}

TEST(CpuCapacity, ACountIsTooManyOnlyOnceMostStepsHaveOutlastedTheirTime) {
  CpuCapacity capacity;
  const auto play = [&](int count, int steps, double load, SolverKind solver = SolverKind::kCpu) {
    for (int step = 0; step < steps; ++step) capacity.observe({kFrame, load, load > 1, count, solver}, count);
  };
  for (int cut = 0; cut < 20; ++cut) {
    play(50000, 40, 0.8);
    play(50000, 3, 10);
  }
  play(50000, 300, 3, SolverKind::kGpu);
  play(1000000, 4, 32);
  EXPECT_TRUE(capacity.can_play(16000000));
  play(1000000, 1, 32);
  EXPECT_FALSE(capacity.can_play(57000));  // a million over 32 to the power of 1 / 1.2
  EXPECT_TRUE(capacity.can_play(55000));
  play(50000, 60, 1.1);
  EXPECT_FALSE(capacity.can_play(50000));
}

}  // namespace
}  // namespace sandreel::test
