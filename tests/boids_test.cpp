// The rules of flight and the cells' guide, one at a time. Each test also shows what happens without its
// rule.
#include "boids/boids.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "boids/cell_guide.hpp"
#include "kit/either_solver.hpp"
#include "kit/properties.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

constexpr float kFlightStep = 0.1F;
constexpr FlockRules kLoners{.box = {100, 100}, .perception = 4, .personal_space = 2, .cruise_speed = 1};

struct Boid {
  glm::vec2 at;
  glm::vec2 velocity;
};

Particles fly_on_gpu(const Particles& boids, const FlockRules& rules, int steps, glm::vec2 asked) {
  VectorField guide({1, 1});
  each_cell({3, 3}, [&](int x, int y) { guide.set(x - 1, y - 1, asked); });
  GpuBox box(test_device());
  box.edit() = boids;
  for (int step = 0; step < steps; ++step) box.fly(rules, guide, kFlightStep);
  return box.grains();
}

std::vector<Boid> fly(std::vector<Boid> flock, const FlockRules& rules, int steps, glm::vec2 asked = {},
                      Boids::Search search = Boids::Search::kSpatialHash) {
  Particles flown;
  for (const Boid& boid : flock) flown.add(boid.at, boid.velocity, 0.1F, flown.size());
  const auto guide = [asked](const Particles&, int, PatchVectors& velocities) {
    velocities.x.fill(asked.x);
    velocities.y.fill(asked.y);
  };
  if (on_gpu() && search == Boids::Search::kSpatialHash) {
    flown = fly_on_gpu(flown, rules, steps, asked);
  } else {
    Boids boids;
    for (int step = 0; step < steps; ++step) boids.step(flown, rules, guide, kFlightStep, search);
  }
  for (int k = 0; k < flown.size(); ++k) flock[flown.tag[k]] = {flown.position(k), flown.velocity(k)};
  return flock;
}

std::vector<Boid> side_by_side(float gap) { return {{{50, 50}, {1, 0}}, {{50, 50 + gap}, {1, 0}}}; }
float gap_of(const std::vector<Boid>& pair) { return glm::distance(pair[0].at, pair[1].at); }

std::vector<Boid> scattered(int count, glm::vec2 corner, glm::vec2 extent, float speed, int seed) {
  std::vector<Boid> flock;
  for (int k = 0; k < count; ++k) {
    const auto pair = [&](int stream) {
      return glm::vec2(hash_unit(k, 4 * seed + stream), hash_unit(k, 4 * seed + stream + 1));
    };
    flock.push_back({corner + extent * pair(0), speed * (2.F * pair(2) - 1.F)});
  }
  return flock;
}

TEST(Steering, SeparationPartsThoseThatAreTooNearAndNoOthers) {
  FlockRules rules = kLoners;
  EXPECT_FLOAT_EQ(gap_of(fly(side_by_side(0.5F), rules, 20)), 0.5F);
  rules.separation = 0.4F;
  EXPECT_NEAR(fly(side_by_side(0.5F), rules, 1)[0].velocity.y, -0.4 * (1 - 0.5 / 2), 1e-3);
  EXPECT_GT(gap_of(fly(side_by_side(0.5F), rules, 20)), 2);
  EXPECT_FLOAT_EQ(gap_of(fly(side_by_side(2.5F), rules, 20)), 2.5F);
}

TEST(Steering, AlignmentGivesARabbleOneHeading) {
  const auto order = [](float alignment) {
    FlockRules rules = kLoners;
    rules.alignment = alignment;
    glm::vec2 total(0);
    for (const Boid& boid : fly(scattered(60, {48, 48}, {4, 4}, 1, 0), rules, 30))
      total += glm::normalize(boid.velocity);
    return glm::length(total) / 60;
  };
  EXPECT_LT(order(0), 0.25);
  EXPECT_GT(order(0.5F), 0.95);
}

TEST(Steering, CohesionDrawsTogetherThoseThatSeeEachOther) {
  FlockRules rules = kLoners;
  EXPECT_FLOAT_EQ(gap_of(fly(side_by_side(3.5F), rules, 10)), 3.5F);
  rules.cohesion = 0.2F;
  EXPECT_NEAR(fly(side_by_side(3.5F), rules, 1)[0].velocity.y, 0.2 * 3.5 / 4, 1e-4);
  EXPECT_LT(gap_of(fly(side_by_side(3.5F), rules, 10)), 2.5);
  EXPECT_FLOAT_EQ(gap_of(fly(side_by_side(4.5F), rules, 10)), 4.5F);
}

TEST(Steering, ABoidTurnsAtItsRateAndNeverStops) {
  FlockRules rules = kLoners;
  const auto called_back = [&](int steps) {
    return fly({{{50, 50}, {1, 0}}}, rules, steps, {-9, 0.1F})[0].velocity;
  };
  EXPECT_LT(called_back(1).x, -7);
  rules.turn_rate = 2;
  for (int steps = 1; steps <= 6; ++steps) {
    EXPECT_NEAR(std::atan2(called_back(steps).y, called_back(steps).x), 2 * kFlightStep * to_float(steps),
                1e-4);
    EXPECT_NEAR(glm::length(called_back(steps)), 1, 1e-4);
  }
  EXPECT_LT(called_back(20).x, -9);
}

TEST(Steering, ABoidAtRestSetsOffAtItsCruisingSpeed) {
  FlockRules rules = kLoners;
  EXPECT_NEAR(glm::length(fly({{{50, 50}, {}}}, rules, 1)[0].velocity), 1, 1e-4);
  rules.cruise_speed = 0;
  EXPECT_LT(glm::length(fly({{{50, 50}, {}}}, rules, 1)[0].velocity), 1e-4);
}

TEST(Steering, AccelerationAndSpeedAreLimited) {
  FlockRules rules{.box = {100, 100}, .perception = 1};
  const auto speed_after = [&](int steps) {
    return fly({{{5, 50}, {}}}, rules, steps, {20, 0})[0].velocity.x;
  };
  EXPECT_NEAR(speed_after(1), 20, 1e-3);
  rules.steering = 4;
  EXPECT_NEAR(speed_after(10), 4, 1e-3);
  rules.top_speed = 3;
  EXPECT_NEAR(speed_after(10), 3, 1e-3);
}

TEST(Steering, ABoidTurnsAwayFromASide) {
  FlockRules rules = kLoners;
  const auto lowest = [&] {
    float height = 3;
    for (int steps = 1; steps < 100; ++steps) {
      height = std::min(height, fly({{{50, 3}, {0.6F, -0.8F}}}, rules, steps)[0].at.y);
    }
    return height;
  };
  EXPECT_GT(lowest(), 0.5);
  rules.personal_space = 0;
  EXPECT_EQ(lowest(), 0);
}

TEST(Steering, ACrushTooDenseToSeeWholeHasNoBias) {
  FlockRules rules = kLoners;
  rules.cruise_speed = 0;
  rules.cohesion = 1;
  glm::vec2 total(0);
  for (const Boid& boid : fly(scattered(8000, {30, 30}, {40, 40}, 0, 0), rules, 1)) total += boid.velocity;
  EXPECT_LT(std::abs(total.x) / 8000, 0.02);
}

TEST(Steering, TheHashFindsWhatAllPairsDoAndEveryLimitHoldsOnEachInstructionSet) {
  on_each_instruction_set([] {
    check_property(15, [] {
      const glm::vec2 box(pick(1, 60), pick(1, 20));
      const auto some = [](int max) { return to_float(pick(1, 10 * max)) / 10; };
      const FlockRules rules{box,     some(3),     some(2),  some(2),  some(2), some(2),
                             some(1), 1 + some(5), some(20), some(30), some(1)};
      const std::vector<Boid> before =
          scattered(pick(1, static_cast<int>(box.x * box.y)), {}, box, 3, pick(0, 999));
      const glm::vec2 guide = {some(4) - 2, some(4) - 2};
      const std::vector<Boid> after = fly(before, rules, 1, guide);
      const std::vector<Boid> by_all_pairs = fly(before, rules, 1, guide, Boids::Search::kAllPairs);
      for (std::size_t k = 0; k < after.size(); ++k) {
        RC_ASSERT(glm::distance(after[k].velocity, by_all_pairs[k].velocity) < 1e-2F);
        const float speed = glm::length(after[k].velocity);
        RC_ASSERT(speed > 0.999F * rules.cruise_speed && speed < 1.001F * rules.top_speed);
        RC_ASSERT(glm::dot(after[k].velocity / speed, glm::normalize(before[k].velocity)) >
                  std::cos(rules.turn_rate * kFlightStep) - 1e-4F);
        const glm::vec2 moved = glm::clamp(before[k].at + kFlightStep * after[k].velocity, {0, 0}, box);
        RC_ASSERT(glm::distance(after[k].at, moved) < 1e-4F);
      }
    });
  });
}

/// A picture of 10 by 10 cells, each of side 1.
class Cells : public testing::Test {
 protected:
  void whiten(glm::ivec2 cell, int columns = CellGuide::kDetail) {
    for (int y = 0; y < CellGuide::kDetail; ++y) {
      std::fill_n(cover_.row(cell.y * CellGuide::kDetail + y) + cell.x * CellGuide::kDetail, columns, 1.F);
    }
  }

  void crowd(glm::ivec2 cell, int boids) { boids_.insert(boids_.end(), boids, glm::vec2(cell) + 0.5F); }

  /// Whether a boid at `at` is sent straight towards `goal`.
  testing::AssertionResult sends(glm::vec2 at, glm::vec2 goal) {
    CellGuide guide;
    guide.lay_out({10, 10}, 1);
    for (const glm::vec2 boid : boids_) guide.count(boid);
    guide.light(cover_, params);
    const glm::vec2 way = guide.direction(at);
    if (glm::distance(way, at == goal ? glm::vec2(0) : glm::normalize(goal - at)) < 1e-4F)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is sent along " << way.x << ", " << way.y;
  }

  Params params;

 private:
  Grid cover_{{10 * CellGuide::kDetail, 10 * CellGuide::kDetail}};
  std::vector<glm::vec2> boids_;
};

TEST_F(Cells, ALitCellsTargetIsTheCentreOfItsWhite) {
  whiten({3, 4}, 2);
  EXPECT_TRUE(sends({3.9F, 4.9F}, {3.25F, 4.5F}));
  params.cell_targets = false;
  EXPECT_TRUE(sends({3.9F, 4.9F}, {3.5F, 4.5F}));
}

TEST_F(Cells, DarkCellsFlowToTheNearestLitOne) {
  EXPECT_TRUE(sends({5.5F, 5.5F}, {5.5F, 5.5F}));
  whiten({1, 1});
  whiten({8, 7});
  EXPECT_TRUE(sends({0.5F, 5.5F}, {1.5F, 1.5F}));
  EXPECT_TRUE(sends({4.5F, 9.5F}, {8.5F, 7.5F}));
  EXPECT_TRUE(sends({9.5F, 2.5F}, {8.5F, 7.5F}));
  params.flow_field = false;
  EXPECT_TRUE(sends({0.5F, 5.5F}, {0.5F, 5.5F}));
}

TEST_F(Cells, ACrowdedCellSendsBoidsToTheFirstRingWithRoom) {
  for (const glm::ivec2 cell : {glm::ivec2(0, 2), {1, 2}, {0, 5}, {4, 0}, {5, 2}}) whiten(cell);
  const glm::vec2 at(0.2F, 2.1F);
  crowd({0, 2}, 5);
  EXPECT_TRUE(sends(at, {0.5F, 2.5F}));
  crowd({0, 2}, 1);
  EXPECT_TRUE(sends(at, {1.5F, 2.5F}));
  crowd({1, 2}, 5);
  EXPECT_TRUE(sends(at, {0.5F, 5.5F}));
  crowd({0, 5}, 5);
  EXPECT_TRUE(sends(at, {4.5F, 0.5F}));
  crowd({4, 0}, 5);
  EXPECT_TRUE(sends(at, {0.5F, 2.5F}));
  params.search_rings = 5;
  EXPECT_TRUE(sends(at, {5.5F, 2.5F}));
  params.cell_limit = 6;
  EXPECT_TRUE(sends(at, {0.5F, 2.5F}));
}

}  // namespace
}  // namespace sandreel::test
