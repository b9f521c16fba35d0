#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "dem/stepping.hpp"
#include "kit/dump.hpp"
#include "kit/pictures.hpp"
#include "kit/properties.hpp"
#include "kit/show.hpp"
#include "params/preset.hpp"
#include "support/parallel.hpp"

namespace sandreel::test {
namespace {

TEST(Sand, FillsAWhitePictureToItsPackingWithMixedSizes) {
  const Readback full = Show(with_particles(5000)).play(plain(true), 15);
  ASSERT_EQ(full.particles.size(), 5000U);
  EXPECT_NEAR(5000 *
                  mean_of(full, [](const Particle& grain) { return 3.14159 * grain.radius * grain.radius; }) /
                  kAspect,
              0.78, 0.01);
  const auto [smallest, largest] = std::ranges::minmax(full.particles, {}, &Particle::radius);
  EXPECT_GT(largest.radius, 1.5 * smallest.radius);
  EXPECT_NEAR(fraction_in(full, disc({0.3F, 0.7F}, 0.25F)), 3.14159 * 0.0625 / kAspect, 0.005);
}

TEST(Sand, AStillPictureIsDrawnAndComesToRest) {
  const Shape ring = [](glm::vec2 at) {
    return std::abs(glm::distance(at, {0.6F, 0.5F}) - 0.3F) < 0.1F || at.y > 0.97F;
  };
  Show show(load_preset("sand"));
  show.play(disc({0.3F, 0.3F}, 0.25F), 5);
  const Readback still = show.play(ring, 60);
  EXPECT_GT(fraction_in(still, ring), 0.99);
  EXPECT_LT(diameters_moved(still), 0.02);
}

TEST(Sand, OnACutTheSameGrainsTravelAtAnyFrameRate) {
  for (const double rate : {10, 24, 30, 60, 144}) {
    Show show(with_particles(8000));
    const Readback before = show.play(disc({0.3F, 0.5F}, 0.2F), round_to_int(rate / 2), rate);
    const Readback after = show.play(disc({1.0F, 0.5F}, 0.2F), round_to_int(rate / 2), rate);
    EXPECT_GT(fraction_in(after, disc({1.0F, 0.5F}, 0.2F)), 0.98) << rate;
    EXPECT_EQ(ids_of(after), ids_of(before)) << rate;
    EXPECT_TRUE(after.stats.limits.empty()) << rate;
  }
}

TEST(Sand, SurplusFallsAndFadesAndNewGrainsSwellWithNewIds) {
  const Shape high = disc({0.6F, 0.75F}, 0.2F);
  Show show(with_particles(3000));
  const Readback first = show.play(high, 15);
  const Readback falling = show.play(plain(false), 8);
  ASSERT_FALSE(falling.particles.empty());
  EXPECT_LT(centre_of(falling).y, centre_of(first).y - 0.05);
  EXPECT_LT(mean_of(falling, &Particle::opacity), 0.7);
  EXPECT_TRUE(show.play(plain(false), 30).particles.empty());

  const Readback newborn = show.play(high, 1);
  const Readback grown = show.play(high, 10);
  EXPECT_LT(mean_of(newborn, &Particle::radius), 0.95 * mean_of(grown, &Particle::radius));
  EXPECT_EQ(grown.particles.size(), first.particles.size());
  EXPECT_GT(*ids_of(grown).begin(), *ids_of(first).rbegin());
}

TEST(Sand, GrainsThatAreLeavingAreTakenBackBeforeAnyIsBorn) {
  Show show(with_particles(8000));
  const Readback before = show.play(disc({0.6F, 0.5F}, 0.3F), 10);
  show.play(disc({0.6F, 0.5F}, 0.1F), 2);
  const std::set<std::uint64_t> known = ids_of(before);
  const Readback after = show.play(disc({0.6F, 0.5F}, 0.2F), 2);
  EXPECT_EQ(mean_of(after, [&](const Particle& grain) { return known.contains(grain.id) ? 1 : 0; }), 1);
}

TEST(Sand, ASeedGivesOneResultOnAnyNumberOfThreads) {
  Params elaborate = with_particles(20000, "wet-sand");
  elaborate.contact_law = ContactModel::kHertz;
  elaborate.stepping = SteppingRule::kAdaptive;
  elaborate.population = PopulationRule::kConserved;
  for (const Params& params : {with_particles(20000), elaborate}) {
    const auto positions = [&](int threads, std::uint64_t seed) {
      const ThreadLimit limit(threads);
      Show show(params, seed);
      show.play(disc({0.5F, 0.5F}, 0.5F), 3);
      return positions_of(show.play(disc({0.9F, 0.4F}, 0.45F), 3));
    };
    const std::vector<glm::vec2> alone = positions(1, 7);
    EXPECT_TRUE(positions(2, 7) == alone);
    EXPECT_TRUE(positions(5, 7) == alone);
    EXPECT_FALSE(positions(1, 8) == alone);
  }
}

TEST(Sand, EveryPresetDrawsAShapeAndRestsWithinItsLimits) {
  for (const std::string& name : preset_names()) {
    if (name == "classic" || load_preset(name).pours() ||
        load_preset(name).simulation == SimulationKind::kBoids)
      continue;  // these have tests of their own
    Params params = load_preset(name);
    params.invert = false;
    params.tone_floor = 0;
    const Readback still = Show(params).play(disc({0.6F, 0.5F}, 0.2F), 75);
    EXPECT_GT(fraction_in(still, disc({0.6F, 0.5F}, 0.21F)), 0.99) << name;
    EXPECT_LT(diameters_moved(still), 0.1) << name;
    EXPECT_TRUE(still.stats.limits.empty()) << name;
  }
}

TEST(Sand, AConservedPopulationKeepsEveryGrainAndItsAreaFollowsTheShape) {
  Params params = with_particles(5000);
  params.population = PopulationRule::kConserved;
  Show show(params);
  const std::set<std::uint64_t> ids = ids_of(show.play(disc({0.6F, 0.5F}, 0.3F), 1));
  EXPECT_EQ(ids.size(), 5000U);
  for (const float radius : {0.45F, 0.15F, 0.F, 0.3F}) {
    const Shape shape = disc({0.3F + radius, 0.5F}, radius);
    const Readback now = show.play(shape, 20);
    EXPECT_EQ(ids_of(now), ids);
    EXPECT_EQ(mean_of(now, &Particle::opacity), 1);
    if (radius == 0) continue;
    EXPECT_GT(fraction_in(now, shape), 0.97) << radius;
    const double squares =
        5000 * mean_of(now, [](const Particle& grain) { return grain.radius * grain.radius; });
    EXPECT_NEAR(squares / (radius * radius), params.packing, 0.02) << radius;
  }
}

TEST(AdaptiveSteps, RiseOnACutAndFallWhenCalmWithinTheBounds) {
  Params params = with_particles(4000);
  params.stepping = SteppingRule::kAdaptive;
  params.least_substeps = 13;
  params.most_substeps = 45;
  Show show(params);
  EXPECT_EQ(round_to_int(show.play(disc({0.3F, 0.5F}, 0.25F), 40).stats.substeps), 13);
  const Readback cut = show.play(disc({1, 0.5F}, 0.25F), 1);
  EXPECT_EQ(round_to_int(cut.stats.substeps), 45);
  const Readback calm = show.play(disc({1, 0.5F}, 0.25F), 40);
  EXPECT_EQ(round_to_int(calm.stats.substeps), 13);
  EXPECT_TRUE(cut.stats.limits.empty() && calm.stats.limits.empty());
  const float drifting = show.play(disc({0.98F, 0.5F}, 0.25F), 1).stats.substeps;
  EXPECT_TRUE(drifting > 14 && drifting < 30) << drifting;

  params.most_substeps = 5;
  show.set(params);
  const Readback capped = show.play(disc({1, 0.5F}, 0.25F), 1);
  EXPECT_EQ(round_to_int(capped.stats.substeps), 5);
  EXPECT_THAT(advise(capped.stats.limits.at(0)), testing::HasSubstr("raise most_substeps"));
}

TEST(AdaptiveSteps, ABlackPictureIsCalmWhateverThePopulation) {
  for (const PopulationRule rule :
       {PopulationRule::kFollow, PopulationRule::kFixed, PopulationRule::kConserved}) {
    Params params = with_particles(2000);
    params.stepping = SteppingRule::kAdaptive;
    params.population = rule;
    Show show(params);
    show.play(plain(true), 40);
    EXPECT_EQ(round_to_int(show.play(plain(false), 3).stats.substeps), params.least_substeps);
  }
}

TEST(AdaptiveSteps, FollowAJumpMoreCloselyThanFixedOnesAtTheSameCost) {
  struct Result {
    double substeps = 0;
    double worst_fraction = 1;
  };
  const auto follow = [](const Params& params) {
    Show show(params);
    show.play(disc({0.4F, 0.5F}, 0.2F), 20);
    Result result;
    for (int frame = 0; frame < 180; ++frame) {
      const Shape shape = disc({frame / 60 == 1 ? 0.4F : 0.72F, 0.5F}, 0.2F);
      const Readback now = show.play(shape, 1);
      result.substeps += now.stats.substeps / 180;
      result.worst_fraction = std::min(result.worst_fraction, fraction_in(now, shape));
    }
    return result;
  };
  Params params = with_particles(10000);
  params.stepping = SteppingRule::kAdaptive;
  const Result adaptive = follow(params);

  const float gain = to_float(adaptive.substeps / params.substeps);
  params.stepping = SteppingRule::kFixed;
  params.substeps = static_cast<int>(std::ceil(adaptive.substeps));
  params.wind_updates = static_cast<int>(std::ceil(gain * to_float(params.wind_updates)));
  params.stiffness *= gain * gain;
  params.wind_response /= gain;
  const Result fixed = follow(params);
  EXPECT_LT(1 - adaptive.worst_fraction, 0.7 * (1 - fixed.worst_fraction));
}

TEST(Classic, KeepsItsCountAndPilesUpInTheBottomOfTheShape) {
  const Shape vessel = [](glm::vec2 at) { return at.y > 0.2F; };
  Show show(with_particles(2000, "classic"));
  const Readback start = show.play(vessel, 1);
  const Readback piled = show.play(vessel, 150);
  EXPECT_EQ(start.particles.size(), 2000U);
  EXPECT_EQ(ids_of(piled), ids_of(start));
  EXPECT_LT(centre_of(piled).y, centre_of(start).y - 0.1);
  EXPECT_GT(fraction_in(piled, [](glm::vec2 at) { return at.y > 0.19F && at.y < 0.75F; }), 0.99);
  EXPECT_TRUE(piled.stats.limits.empty());
  EXPECT_LT(centre_of(show.play(plain(false), 90)).y, 0.27);
}

TEST(Stability, ValuesBeyondTheTimeStepAreLimitedAndReported) {
  Params params = with_particles(3000);
  params.stiffness = 2e6F;
  params.boundary = 1e5F;
  params.wind_response = 0.002F;
  params.substeps = 4;
  const Readback snapshot = Show(params).play(disc({0.6F, 0.5F}, 0.4F), 90);
  ASSERT_EQ(snapshot.stats.limits.size(), 3U);
  EXPECT_THAT(describe(snapshot.stats.limits[0]), testing::StartsWith("stiffness is limited to"));
  EXPECT_LT(snapshot.stats.limits[0].value, 120 * 120);
  EXPECT_LT(diameters_moved(snapshot), 0.05);
}

TEST(Stability, TheStiffestHeapComesToRestUnderAnyLawAtAnyNumberOfSubsteps) {
  check_property(24, [] {
    Params params = with_particles(400, "classic");
    params.stiffness = 2e6F;
    params.substeps = *rc::gen::element(8, 30, 100);
    params.contact_damping = *rc::gen::element(0.05F, 1.F);
    params.contact_law = *rc::gen::element(ContactModel::kLinear, ContactModel::kHertz);
    params.friction = *rc::gen::element(0.F, 1.5F);
    params.rolling_friction = *rc::gen::element(0.F, 1.F);
    params.cohesion = *rc::gen::element(0.F, 500.F);
    const Readback heap = Show(params).play(plain(false), 240);
    RC_ASSERT(diameters_moved(heap) < 0.02);
    // Grains that shiver from one substep to the next get nowhere, but are fast.
    RC_ASSERT(mean_of(heap, [](const Particle& grain) { return glm::length(grain.velocity); }) < 0.02);
  });
}

TEST(Stability, APileThatCrushesItselfLosesEnergyUntilItRests) {
  for (const int substeps : {2, 3, 5}) {
    Params params = with_particles(5000, "dry-sand");
    for (const auto& [name, value] : {std::pair{"wind", "false"},
                                      {"boundary", "0"},
                                      {"damping", "0.5"},
                                      {"gravity", "2"},
                                      {"rolling_friction", "0.5"},
                                      {"stiffness", "300000"},
                                      {"population", "fixed"}})
      set_param(params, name, value);
    params.substeps = substeps;
    Show show(params);
    const auto kinetic = [](const Particle& grain) { return glm::dot(grain.velocity, grain.velocity) / 2; };
    // The springs' energy is not counted, so the peak of each two seconds, which hold a whole bounce, is
    // compared.
    double last_peak = std::numeric_limits<double>::infinity();
    for (int round = 0; round < 7; ++round) {
      double peak = 0;
      for (int frame = 0; frame < 60; frame += 2)
        peak = std::max(peak, mean_of(show.play(plain(true), 2), [&](const Particle& grain) {
                          return 2 * grain.position.y + kinetic(grain);
                        }));
      EXPECT_LT(peak, last_peak * 1.02) << substeps << " substeps, round " << round;
      last_peak = peak;
    }
    // With 2, grains are crushed so closely that some neighbours are missed, and they go on trembling.
    EXPECT_LT(mean_of(show.view({}), kinetic), substeps == 2 ? 2e-3 : 2e-4) << substeps;
  }
}

TEST(Stability, ALimitThatComesOfSheddingNamesTheMachine) {
  const Params params = load_preset("sand");
  EXPECT_THAT(advise(plan_step(params, 0.003F, 1.F / 30, 1, 0.25F).stable.limits.at(0)),
              testing::HasSubstr("this machine"));
  Params few = params;
  few.substeps = 5;
  EXPECT_THAT(advise(plan_step(few, 0.003F, 1.F / 30, 1, 1).stable.limits.at(0)),
              testing::HasSubstr("raise substeps"));
}

TEST(Stability, NoJumpOfTheSlidersBlowsItUpAndItRecovers) {
  check_property(40, [] {
    const Shape goal = disc({0.6F, 0.5F}, 0.3F);
    Show show(with_particles(2000));
    for (int change = 0; change < 4; ++change) {
      Params params;
      for (const ParamSpec& spec : param_table()) {
        const double fraction = *rc::gen::element(0.0, 0.02, 0.5, 1.0, -1.0);  // -1 keeps the default
        if (fraction >= 0) set_within(spec, params, fraction);
      }
      params.particles = *rc::gen::element(100, 700, 3000);
      show.set(params);
      for (int events = pick(0, 4); events > 0; --events)
        show.use_tool({static_cast<Tool>(pick(0, 4)), {pick(-1, 2), 0.5F}});
      const Shape specks = [cells = to_float(pick(2, 180)),
                            fraction = to_float(pick(1, 99)) / 100](glm::vec2 at) {
        return hash_unit(round_to_int(at.x * cells), round_to_int(at.y * cells)) < fraction;
      };
      const std::array shapes{plain(pick(0, 1) == 1), disc({0, 0.5F}, to_float(pick(1, 60)) / 100), specks};
      const Shape& shape = shapes.at(pick(0, 2));
      for (const Particle& grain : show.play(shape, pick(1, 5)).particles) {
        const float margin = grain.layer == Layer::kHeld ? 0 : 5;
        RC_ASSERT(grain.position ==
                  glm::clamp(grain.position, {-margin, -margin}, {kAspect + margin, 1 + margin}));
        RC_ASSERT(glm::length(grain.velocity) < (grain.layer == Layer::kHeld ? 25.1F : 36));
        RC_ASSERT(grain.radius > 0 && grain.radius < 0.2F);
      }
    }
    show.set(with_particles(2000));
    show.use_tool({});
    while (show.engine().stats().ball) show.play(goal, 1);
    const Readback after = show.play(goal, 70);
    RC_ASSERT(fraction_in(after, goal) > 0.97);
    RC_ASSERT(diameters_moved(after) < 0.05);
  });
}

}  // namespace
}  // namespace sandreel::test
