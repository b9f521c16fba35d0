// The flock's presets, through the engine.
#include "solver/flock.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "kit/show.hpp"
#include "support/parallel.hpp"

namespace sandreel::test {
namespace {

const Shape kDisc = disc({0.6F, 0.5F}, 0.3F);
const Shape kDiscAndRim = disc({0.6F, 0.5F}, 0.31F);

std::map<std::uint64_t, Particle> by_id(const Readback& snapshot) {
  std::map<std::uint64_t, Particle> found;
  for (const Particle& boid : snapshot.particles) found[boid.id] = boid;
  return found;
}

/// The mean cosine between the headings of boids that are near each other.
double local_order(const Readback& snapshot) {
  double total = 0;
  int pairs = 0;
  for (std::size_t k = 0; k < snapshot.particles.size(); k += 20) {
    const Particle& one = snapshot.particles[k];
    for (const Particle& other : snapshot.particles) {
      if (other.id == one.id || glm::distance(one.position, other.position) > 0.015F) continue;
      total += glm::dot(glm::normalize(one.velocity), glm::normalize(other.velocity));
      ++pairs;
    }
  }
  return total / pairs;
}

TEST(Flock, KeepsSwirlingInsideAStillShapeWhoseOutlineHolds) {
  const Params params = load_preset("boids");
  Show show(params);
  const auto earlier = by_id(show.play(kDisc, 120));
  const Readback now = show.play(kDisc, 15);
  EXPECT_GT(fraction_in(now, kDiscAndRim), 0.99);
  EXPECT_NEAR(fraction_in(now, disc({0.6F, 0.5F}, 0.15F)), 0.25, 0.03);
  EXPECT_GT(local_order(now), 0.8);
  EXPECT_GT(mean_of(now,
                    [&](const Particle& boid) {
                      return glm::distance(boid.position, earlier.at(boid.id).position);
                    }),
            0.3 * params.cruise_speed);
  for (const Particle& boid : now.particles)
    ASSERT_GT(glm::length(boid.velocity), 0.999F * params.cruise_speed);
  EXPECT_EQ(round_to_int(now.stats.substeps), 2);
}

TEST(Flock, TheWindCarriesItToANewIslandAtAnyFrameRate) {
  const Shape both = [](glm::vec2 at) { return disc({0.3F, 0.5F}, 0.15F)(at) || disc({1, 0.5F}, 0.15F)(at); };
  const auto fraction_arrived = [&](bool wind, double rate) {
    Params params = with_particles(10000, "boids");
    params.wind = wind;
    Show show(params);
    show.play(disc({0.3F, 0.5F}, 0.212F), round_to_int(rate / 2), rate);
    return fraction_in(show.play(both, round_to_int(rate), rate), disc({1, 0.5F}, 0.17F));
  };
  for (const double rate : {10, 24, 30, 60, 144})
    EXPECT_NEAR(fraction_arrived(true, rate), 0.5, 0.08) << rate;
  EXPECT_LT(fraction_arrived(false, 30), 0.1);
}

TEST(Flock, WithNoWindOnlyHomingKeepsItInTheShape) {
  Params params = with_particles(5000, "boids");
  params.wind = false;
  EXPECT_GT(fraction_in(Show(params).play(kDisc, 120), disc({0.6F, 0.5F}, 0.34F)), 0.95);
  params.homing = 0;
  EXPECT_LT(fraction_in(Show(params).play(kDisc, 120), disc({0.6F, 0.5F}, 0.34F)), 0.6);
}

TEST(Flock, FillsAWhitePictureEvenlyAndLeavesABlackOne) {
  Show show(load_preset("boids"));
  const Readback white = show.play(plain(true), 90);
  EXPECT_GE(white.particles.size(), 20000U);
  std::map<int, int> counts;
  for (const Particle& boid : white.particles) {
    ++counts[std::min(static_cast<int>(12 * boid.position.x), 15) * 12 +
             std::min(static_cast<int>(12 * boid.position.y), 11)];
  }
  ASSERT_EQ(counts.size(), 192U);
  for (const auto& [square, count] : counts)
    EXPECT_NEAR(count * 192.0 / count_of(white.particles), 1, 0.3) << square;

  const Readback fading = show.play(plain(false), 2);
  EXPECT_GT(fading.particles.size(), white.particles.size() / 2);
  EXPECT_LT(mean_of(fading, &Particle::opacity), 0.9);
  EXPECT_TRUE(show.play(plain(false), 30).particles.empty());
  EXPECT_GT(fraction_in(show.play(kDisc, 10), kDiscAndRim), 0.98);
}

TEST(Flock, ASwitchLeavesEveryParticleWhereItIs) {
  Show show(load_preset("wet-sand"));
  Readback before = show.play(kDisc, 10);
  for (const std::string preset : {"boids", "boids-classic", "boids", "marbles"}) {
    show.set(load_preset(preset));
    const Readback after = show.play(kDisc, 1);
    EXPECT_EQ(after.boids, preset != "marbles");
    const auto now = by_id(after);
    for (const Particle& old : before.particles) {
      if (old.opacity < 0.99F) continue;
      ASSERT_EQ(now.at(old.id).start_position, old.position) << preset;
    }
    before = show.play(kDisc, 20);
  }
}

TEST(Flock, ASeedGivesOneResultOnAnyNumberOfThreads) {
  for (const std::string preset : {"boids", "boids-classic"}) {
    const auto positions = [&](int threads) {
      const ThreadLimit limit(threads);
      Show show(load_preset(preset));
      show.play(plain(true), 5);
      return positions_of(show.play(disc({0.9F, 0.4F}, 0.6F), 10));
    };
    const std::vector<glm::vec2> alone = positions(1);
    EXPECT_TRUE(positions(2) == alone && positions(5) == alone) << preset;
  }
}

TEST(Flock, TrailsLagBehindTheirOwnBoidsThroughBirthsAndDeaths) {
  Params params = with_particles(3000, "boids");
  Show show(params);
  EXPECT_TRUE(show.play(kDisc, 5).trails.empty());
  params.trail = 0.15F;
  show.set(params);
  show.play(plain(true), 10);
  const Readback now = show.play(kDisc, 40);
  ASSERT_EQ(now.trails.size(), now.particles.size());
  double behind = 0;
  for (std::size_t k = 0; k < now.trails.size(); ++k) {
    const Particle& boid = now.particles[k];
    ASSERT_LT(glm::distance(now.trails[k].back(), boid.position), 0.2);
    behind += glm::dot(boid.position - now.trails[k].front(), boid.velocity) /
              glm::dot(boid.velocity, boid.velocity);
  }
  EXPECT_NEAR(behind / count_of(now.trails), 0.15 / 3, 0.02);
}

TEST(Flock, CellsOfAnySizeLeadItAndItIsBornInTheShapeAtOnce) {
  for (const float cell_size : {0.02F, 0.2F}) {
    Params params = load_preset("boids");
    params.guide = GuideKind::kCells;
    params.cell_size = cell_size;
    Show show(params);
    const Readback born = show.play(kDisc, 1);
    EXPECT_NEAR(count_of(born.particles), params.particles * 3.14159 * 0.09 / kAspect, 60) << cell_size;
    // The shortage that places births is blurred over two values of the grid, which is half a cell.
    const Shape near = disc({0.6F, 0.5F}, 0.32F + 0.6F * cell_size);
    EXPECT_GT(mean_of(born, [&](const Particle& boid) { return near(boid.start_position) ? 1 : 0; }), 0.99);
    EXPECT_GT(fraction_in(show.play(kDisc, 30), disc({0.6F, 0.5F}, 0.33F + cell_size)), 0.95) << cell_size;
  }
}

TEST(ClassicFlock, HasThePublishedNumbers) {
  const Params params = load_preset("boids-classic");
  Show show(params);
  EXPECT_EQ(show.play(plain(true), 10).particles.size(), 5000U);
  EXPECT_NEAR(count_of(show.play([](glm::vec2 at) { return at.y < 0.5F; }, 10).particles), 2750, 10);
  const Readback black = show.play(plain(false), 10);
  EXPECT_EQ(black.particles.size(), 500U);
  EXPECT_NEAR(600 * black.particles[0].radius, 1, 0.01);
  for (const Particle& boid : black.particles) ASSERT_LE(600 * glm::length(boid.velocity) / 60, 6.001);

  const auto rules = [&](float fullness) {
    return flock_rules(params, {kAspect, 1}, std::sqrt(kAspect / 5000), fullness);
  };
  EXPECT_NEAR(600 * rules(0).personal_space, 3, 0.02);
  EXPECT_NEAR(600 * rules(1).personal_space, 6, 0.02);
  EXPECT_NEAR(600 * rules(0).perception, 10, 0.02);
  EXPECT_NEAR(600 * rules(1).perception, 12, 0.02);
  EXPECT_NEAR(600 * rules(1).steering / (60 * 60), 0.4, 1e-4);
}

TEST(ClassicFlock, FindsAShapeByTheFlowFieldAndSpreadsOverItByTheRingSearch) {
  const auto after_a_cut = [](bool flow_field, int search_rings) {
    Params params = load_preset("boids-classic");
    params.flow_field = flow_field;
    params.search_rings = search_rings;
    params.overlay = true;
    Show show(params);
    show.play(disc({0.25F, 0.5F}, 0.25F), 10);
    return show.play(disc({1, 0.5F}, 0.25F), 150);
  };
  const auto boids_over_the_limit = [](const Readback& snapshot) {
    int total = 0;
    for (const Overlay::Cell& cell : snapshot.overlay.cells) total += std::max(cell.boids - 5, 0);
    return total;
  };
  EXPECT_GT(fraction_in(after_a_cut(true, 4), disc({1, 0.5F}, 0.3F)), 0.9);
  EXPECT_LT(fraction_in(after_a_cut(false, 4), disc({1, 0.5F}, 0.3F)), 0.3);
  EXPECT_LT(boids_over_the_limit(after_a_cut(true, 4)), 0.7 * boids_over_the_limit(after_a_cut(true, 0)));
}

TEST(ClassicFlock, TheOverlayCountsEveryBoidAndPointsAtTheShape) {
  Params params = load_preset("boids-classic");
  EXPECT_TRUE(Show(params).play(kDisc, 1).overlay.cells.empty());
  params.overlay = true;
  const Readback now = Show(params).play(kDisc, 10);
  ASSERT_EQ(now.overlay.size, (Size{40, 30}));
  int boids = 0;
  for (const Overlay::Cell& cell : now.overlay.cells) {
    boids += cell.boids;
    if (cell.boids > 5 || disc({0.6F, 0.5F}, 0.4F)(cell.centre)) continue;
    EXPECT_GT(glm::dot(cell.direction, glm::normalize(glm::vec2(0.6F, 0.5F) - cell.centre)), 0.6);
  }
  EXPECT_EQ(boids, count_of(now.particles));
}

}  // namespace
}  // namespace sandreel::test
