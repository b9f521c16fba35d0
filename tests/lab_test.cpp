// What shows the three sliders: their figures, the loupe's sample and its lens, the ball, and unsafe steps.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>
#include <string>

#include "dem/stepping.hpp"
#include "draw/lens.hpp"
#include "draw/renderer.hpp"
#include "kit/properties.hpp"
#include "kit/show.hpp"
#include "snapshot/sample.hpp"

namespace sandreel::test {
namespace {

bool lower_half(glm::vec2 at) { return at.y < 0.5F; }

Sample sample_of(const Show& show, std::optional<glm::vec2> centre = std::nullopt) {
  return *show.view({.sample = true, .sample_centre = centre}).sample;
}

double mean_speed_of(const Readback& snapshot) {
  return mean_of(snapshot, [](const Particle& grain) { return glm::length(grain.velocity); });
}

TEST(Figures, MatchTheClosedForms) {
  Physics physics;
  physics.stiffness = 45000;  // a pair swings at 300 radians a second
  physics.substeps = 20;      // of 1/600 s
  physics.damping = 0;
  physics.contact_damping = 0;
  ContactFigures figures = contact_figures(physics, 0.01F);
  EXPECT_FLOAT_EQ(figures.restitution, 1);
  EXPECT_NEAR(figures.collision_substeps, 2 * std::numbers::pi, 1e-4);
  EXPECT_NEAR(figures.stiffness_limit, 0.6 * 600 * 600, 1);
  EXPECT_EQ(figures.substeps_needed, 10);  // sqrt(45000 / 0.6) / 30 = 9.13

  physics.contact_damping = 0.5F;
  physics.substeps = 40;
  figures = contact_figures(physics, 0.01F);
  const double phase = 4 * std::numbers::pi / (3 * std::numbers::sqrt3);
  EXPECT_NEAR(figures.restitution, std::exp(-phase / 2), 1e-5);
  EXPECT_NEAR(figures.collision_substeps, 4 * phase, 1e-4);
  const double limit = figures.stiffness_limit;
  EXPECT_NEAR(limit / (1200 * 1200) + std::sqrt(2 * limit) / 1200, 0.6, 1e-5);  // k dt² + 2 c dt

  physics.contact_damping = 1;
  EXPECT_NEAR(contact_figures(physics, 0.01F).restitution, std::exp(-2), 1e-5);
}

TEST(Figures, AreThoseOfTwoGrainsThatTheSolverCollides) {
  for (const float ratio : {0.05F, 0.2F, 0.6F, 1.F}) {
    Physics physics;
    physics.stiffness = 1000;
    physics.substeps = 200;
    physics.contact_damping = ratio;
    physics.gravity = physics.damping = 0;
    const Stepping plan = plan_step(physics, 0.1F, to_float(kReferenceSeconds), 1, 1);
    Dem dem;
    dem.edit().add({0.4F, 0.5F}, {0.5F, 0}, 0.1F, 0);
    dem.edit().add({0.6F, 0.5F}, {-0.5F, 0}, 0.1F, 1);
    int pushed = 0;
    for (int substep = 0; substep < 600; ++substep) {
      const float before = dem.grains().vx[0];
      dem.step(forces_for(physics, plan.stable.contact, {1, 1}), plan.dt);
      pushed += dem.grains().vx[0] != before ? 1 : 0;
    }
    const ContactFigures figures = contact_figures(physics, 0.1F);
    EXPECT_NEAR(dem.grains().vx[1] - dem.grains().vx[0], figures.restitution, 0.01) << ratio;
    EXPECT_NEAR(to_float(pushed) / figures.collision_substeps, 1, 0.02) << ratio;
  }
}

TEST(Figures, TheMarksAreWhereStiffnessBeginsToBeHeldBack) {
  check_property(200, [] {
    Physics physics;
    physics.stiffness = std::pow(10.F, to_float(pick(30, 63)) / 10);
    physics.damping = to_float(pick(1, 3000));
    physics.contact_damping = to_float(pick(5, 100)) / 100;
    physics.friction = to_float(pick(0, 1));
    physics.contact_law = static_cast<ContactModel>(pick(0, 1));
    physics.substeps = pick(1, 200);
    const ContactFigures figures = contact_figures(physics, 0.01F);
    const auto limit = std::ranges::find(figures.limits, "stiffness", &Limit::name);
    RC_ASSERT((limit != figures.limits.end()) == (physics.substeps < figures.substeps_needed));
    RC_ASSERT((limit == figures.limits.end() ? physics.stiffness : limit->value) ==
              std::min(physics.stiffness, figures.stiffness_limit));

    // Slow motion must not change the physics.
    const Stepping slow = plan_step(physics, 0.01F, slow_step_seconds(physics, 8), 1, 1);
    RC_ASSERT(std::abs(slow.dt * to_float(physics.substeps) / kReferenceSeconds - 1) < 1e-5);
  });
}

TEST(Loupe, ItsSampleIsExactlyTheGrainsAndContactsInItsDisc) {
  Show show(with_particles(1500, "lab"));
  const Readback all = show.play(lower_half, 10);
  const glm::vec2 centre(0.5F, 0.2F);
  const Sample sample = sample_of(show, centre);
  std::vector<Particle> inside = all.particles;
  std::erase_if(inside, [&](const Particle& grain) {
    return glm::distance(grain.position, centre) >= sample.radius + all.stats.mean_radius;
  });
  std::set<std::uint64_t> ids;
  std::vector<float> overlaps;
  float energy = 0;
  for (const Particle& grain : inside) {
    ids.insert(grain.id);
    energy += glm::dot(grain.velocity, grain.velocity) / 2;
    for (const Particle& other : inside) {
      const float overlap = 1 - glm::distance(grain.position, other.position) / (grain.radius + other.radius);
      if (other.id < grain.id && overlap > 0) overlaps.push_back(overlap);
    }
  }
  ASSERT_GT(inside.size(), 250U);
  EXPECT_EQ(sample.grains.size(), ids.size());
  for (const Particle& grain : sample.grains) EXPECT_TRUE(ids.contains(grain.id));
  EXPECT_NEAR(count_of(sample.contacts), count_of(overlaps), 2);  // those that barely touch
  EXPECT_NEAR(sample.overlap * to_float(overlaps.size()) / std::reduce(overlaps.begin(), overlaps.end()), 1,
              0.01);
  EXPECT_NEAR(sample.kinetic_energy * to_float(inside.size()) / energy, 1, 1e-3);
}

TEST(Loupe, StartsInTheDunesOfAPourAndElseUnderTheSurface) {
  Show pour(with_particles(12000, "pour"));
  pour.play(disc({0.6F, 0.6F}, 0.25F), 70);
  const Sample dunes = sample_of(pour);
  EXPECT_EQ(dunes.layer, Layer::kHeaped);
  EXPECT_GT(dunes.contacts.size(), 150U);

  Show lab(with_particles(2000, "lab"));
  lab.play(disc({0.3F, 0.4F}, 0.25F), 30);
  const Sample pile = sample_of(lab);
  EXPECT_GT(pile.contacts.size(), 200U);
  EXPECT_GT(pile.centre.y, 0.45F);

  Show empty(with_particles(2000));
  empty.play(plain(false), 2);
  EXPECT_TRUE(sample_of(empty).grains.empty());
}

TEST(Loupe, ItsLensPaintsAsMuchRedAsTwoDiscsShare) {
  for (const float apart : {0.3F, 0.5F, 0.7F}) {
    Sample sample;
    sample.radius = 1;
    for (const float side : {-0.5F, 0.5F})
      sample.grains.push_back({.position = {side * apart, 0}, .radius = 0.3F});
    ColourPicture picture({300, 300});
    draw_lens(sample, 1, picture);
    const auto red = std::ranges::count_if(picture.pixels, [](std::uint32_t pixel) {
      return pixel >> 24U == 255 && (pixel >> 16U & 255U) > 2 * (pixel >> 8U & 255U);
    });
    const double angle = 2 * std::acos(std::min(apart / 0.6, 1.0));
    EXPECT_NEAR(static_cast<double>(red), 45 * 45 * (angle - std::sin(angle)), 80) << apart;
    EXPECT_EQ(picture.pixels.front() >> 24U, 0U);
  }
}

TEST(Ball, GivesAGrainTheMomentumThatItLosesAndTheSpeedOfTheClosedForm) {
  const Forces forces{.box = {4, 1}, .side = {.stiffness = 5000}};
  Ball ball{{0.5F, 0.5F}, {1, 0}, {0, 0}, {4, 1}, 0.1F, 9, 0, 0};
  Dem dem;
  dem.edit().add({0.7F, 0.5F}, {}, 0.05F, 0);
  for (int substep = 0; substep < 2000; ++substep) {
    dem.step_ball(forces, 1e-4F, {}, ball);
    dem.step(forces, 1e-4F);
  }
  EXPECT_NEAR(dem.grains().vx[0], 1.8, 0.01);  // 2 M / (M + 1)
  EXPECT_NEAR(9 * ball.velocity.x + dem.grains().vx[0], 9, 1e-3);
}

TEST(Ball, InAPauseItStrikesTheSandUnderTheLoupeStopsAndGoes) {
  for (const auto& [preset, count] : {std::pair{"lab", 1000}, {"pour", 4000}, {"sand", 2000}}) {
    if (on_gpu() && preset == std::string("sand")) continue;
    SCOPED_TRACE(preset);
    Params params = with_particles(count, preset);
    params.substeps = std::min(params.substeps, 15);
    Show show(params);
    const Frame frame = frame_of(params.pours() ? disc({0.6F, 0.6F}, 0.2F) : lower_half);
    show.hold(frame, params.pours() ? 60 : 20);
    const Sample before = sample_of(show);
    show.use_tool({Tool::kBall, before.centre});
    float energy = 0;
    int striking = 0;
    DroppedBall ball;
    for (int step = 0; step < 30; ++step) {
      ball = show.hold(frame, 1).stats.ball.value();
      striking += ball.striking ? 1 : 0;
      energy = std::max(energy, sample_of(show, before.centre).kinetic_energy);
    }
    EXPECT_GT(energy, std::max(5 * before.kinetic_energy, 1e-3F));
    EXPECT_THAT(striking, testing::AllOf(testing::Ge(6), testing::Le(8)));
    EXPECT_LT(glm::distance(ball.position, before.centre), 2 * before.radius);
    EXPECT_LT(glm::distance(ball.position, ball.start_position), 0.3 * kReferenceSeconds)
        << "it has been stopped";
    EXPECT_FALSE(show.at_rest());
    if (!on_gpu()) {
      EXPECT_FALSE(show.hold(frame, 93).stats.ball);
    }
  }
}

TEST(Ball, IsDrawnInEveryLook) {
  for (const std::string& name : preset_names()) {
    const Params params = with_particles(500, name);
    Show show(params);
    show.use_tool({Tool::kBall, {0.6F, 0.5F}});
    Readback snapshot = show.play(plain(params.invert), 6);
    const auto drawn = [&] {
      ColourPicture picture({160, 120});
      make_cpu_renderer()->draw({snapshot, 1, params, {picture.size}}, picture);
      return picture;
    };
    const glm::vec2 at = snapshot.stats.ball.value().position;
    ASSERT_LT(at.y, 0.95F) << name;
    const ColourPicture with = drawn();
    snapshot.stats.ball.reset();
    const glm::ivec2 pixel(120 * at.x, 120 * (1 - at.y));
    EXPECT_GT(
        std::abs(brightness_of(with.row(pixel.y)[pixel.x]) - brightness_of(drawn().row(pixel.y)[pixel.x])),
        25)
        << name;
  }
}

TEST(UnsafeSteps, TooFewBoilTheSandWhichStaysFiniteAndSettlesWithMore) {
  for (const char* preset : {"lab", "pour"}) {
    if (on_gpu() && preset == std::string("pour")) continue;
    SCOPED_TRACE(preset);
    const Params usual = with_particles(on_gpu() ? 300 : 1500, preset);
    Params few = usual;
    few.substeps = 3;
    Show show(few);
    EXPECT_LT(mean_speed_of(show.play(lower_half, 90)), 0.3) << "safe steps soften it";

    few.safe_steps = false;
    show.set(few);
    const Readback boiling = show.play(lower_half, 15);
    EXPECT_GT(mean_speed_of(boiling), 1);
    EXPECT_THAT(boiling.stats.limits, testing::Each(testing::Field(&Limit::name, testing::Ne("stiffness"))));
    for (const Particle& grain : boiling.particles)
      ASSERT_TRUE(std::isfinite(glm::length(grain.position) + glm::length(grain.velocity)));

    few.substeps = usual.substeps;
    show.set(few);
    EXPECT_LT(mean_speed_of(show.play(lower_half, on_gpu() ? 30 : 90)), 0.1);
  }
}

}  // namespace
}  // namespace sandreel::test
