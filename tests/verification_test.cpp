// Either solver against closed-form answers. docs/physics.md lists them.
#include <gtest/gtest.h>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "kit/either_solver.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

using glm::dvec2;
using std::numbers::pi;

constexpr float kRadius = 0.5F;

void run(EitherDem& dem, const Forces& forces, float seconds, float dt, const VectorField* drive = nullptr) {
  dem.step(forces, dt, round_to_int(seconds / dt), drive);
}

int index_of(const Particles& grains, int tag) {
  return static_cast<int>(std::ranges::find(grains.tag.values(), tag) - grains.tag.values().begin());
}

/// A disc that rests on the floor under `forces`.
EitherDem disc_on_floor(const Forces& forces, float speed, float spin) {
  EitherDem dem;
  Particles& grains = dem.edit();
  grains.set_roughness(roughness_of(forces));
  grains.add({1, kRadius - forces.gravity / forces.side.stiffness}, {speed, 0}, kRadius, 0);
  grains.friction->spin[0] = spin;
  return dem;
}

/// One acceleration over the left half of the box, and another over the right.
VectorField halves(float left, float right) {
  VectorField drive({200, 1});
  for (int x = 0; x < 200; ++x) drive.set(x, 0, {x < 100 ? left : right, 0});
  drive.reflect_border();
  return drive;
}

struct Impact {
  double restitution = 0;
  double duration = 0;  ///< For which a force acts.
  double peak_overlap = 0;
};

Impact head_on(const ContactLaw& law, float speed, float other_radius, float dt) {
  EitherDem dem;
  dem.edit().add({0.7F, 1}, {speed / 2, 0}, kRadius, 0);
  dem.edit().add({0.71F + kRadius + other_radius, 1}, {-speed / 2, 0}, other_radius, 1);
  const Particles& grains = dem.grains();
  Impact impact;
  for (int step = 0; step < 4000; ++step) {
    const float before = grains.vx[0];
    dem.step({.box = {4, 2}, .pair = law}, dt);
    impact.duration += dem.grains().vx[0] != before ? dt : 0;
    impact.peak_overlap =
        std::max<double>(impact.peak_overlap, kRadius + other_radius - (grains.x[1] - grains.x[0]));
    if (impact.duration > 0 && grains.x[1] - grains.x[0] > kRadius + other_radius) break;
  }
  impact.restitution = (grains.vx[1] - grains.vx[0]) / speed;
  return impact;
}

TEST(Verification, FreeFall) {
  EitherDem dem;
  dem.edit().add({5, 9}, {}, kRadius, 0);
  run(dem, {.box = {10, 10}, .gravity = 10}, 1, 0.001F);
  EXPECT_NEAR(dem.grains().vy[0], -10, 0.001);
  EXPECT_NEAR(9 - dem.grains().y[0], 10.0 / 2, 0.01);
}

TEST(Verification, TerminalSpeed) {
  EitherDem dem;
  dem.edit().add({5, 90}, {}, kRadius, 0);
  for (int step = 1; step <= 3000; ++step) {
    dem.step({.box = {10, 100}, .gravity = 10, .damping = 2}, 0.001F);
    ASSERT_NEAR(dem.grains().vy[0], -10.0 / 2 * (1 - std::exp(-2 * step * 0.001)), 0.005);
  }
}

TEST(Verification, RestitutionAndDurationOfALinearCollision) {
  for (const float dashpot : {0.F, 10.F, 30.F, 60.F}) {
    // The effective mass is 1/2. A contact never pulls, so it ends before the overlap does.
    const double frequency = std::sqrt(2 * 5000 - dashpot * dashpot);
    const double duration = (pi - 2 * std::atan(dashpot / frequency)) / frequency;
    const Impact impact = head_on({.stiffness = 5000, .dashpot = dashpot}, 3, kRadius, 2e-5F);
    EXPECT_NEAR(impact.duration / duration, 1, 0.005) << dashpot;
    EXPECT_NEAR(impact.restitution, std::exp(-dashpot * duration), 0.002) << dashpot;
  }
}

TEST(Verification, PeakOverlapAndDurationOfAHertzImpact) {
  for (const float speed : {1.F, 3.F, 9.F}) {
    for (const float other_radius : {0.5F, 0.2F}) {
      // The force is hardness overlap^1.5.
      const double hardness = 50000 / 0.5 * std::sqrt(kRadius * other_radius / (kRadius + other_radius));
      const double peak = std::pow(1.25 * 0.5 * speed * speed / hardness, 0.4);
      const Impact impact = head_on({.stiffness = 50000, .hertz_length = 0.5F}, speed, other_radius, 2e-5F);
      EXPECT_NEAR(impact.peak_overlap / peak, 1, 0.005) << speed;
      EXPECT_NEAR(impact.duration / (2.9433 * peak / speed), 1, 0.005) << speed;
      EXPECT_NEAR(impact.restitution, 1, 0.002) << speed;
    }
  }
}

TEST(Verification, ASlidingDiscStartsToRollAtTwoThirdsOfItsSpeed) {
  const Forces forces{
      .box = {20, 2}, .side = {.stiffness = 1e5F, .dashpot = 200, .friction = 0.25F}, .gravity = 10};
  EitherDem dem = disc_on_floor(forces, 3, 0);
  // It slides for speed / (3 friction gravity), which is 0.4 s.
  run(dem, forces, 0.2F, 2e-4F);
  EXPECT_NEAR(dem.grains().vx[0], 3 - 2.5 * 0.2, 0.005);
  EXPECT_NEAR(dem.grains().friction->spin[0], -2 * 2.5 * 0.2, 0.005);
  for (const float later : {0.22F, 2.F}) {
    run(dem, forces, later, 2e-4F);
    EXPECT_NEAR(dem.grains().vx[0], 2, 0.005);
    EXPECT_NEAR(dem.grains().friction->spin[0], -2, 0.005);
  }
}

/// Throws a disc at the floor, at a speed of 1 towards it, and returns its speed along it and its spin.
dvec2 bounce(ContactLaw law, float along) {
  EitherDem dem;
  dem.edit().add({1, kRadius + 0.001F}, {along, -1}, kRadius, 0);
  run(dem, {.box = {4, 2}, .side = law}, 0.04F, 1e-5F);
  EXPECT_NEAR(dem.grains().vy[0], 1, 0.002);
  return {dem.grains().vx[0], dem.grains().friction->spin[0]};
}

TEST(Verification, AGlancingImpactSlidesThroughout) {
  for (const float hertz_length : {0.F, 0.1F}) {
    // The tangential impulse is the friction times the normal one, which is 2.
    const dvec2 after = bounce({.stiffness = 1e6F, .hertz_length = hertz_length, .friction = 0.3F}, 5);
    EXPECT_NEAR(after.x, 5 - 0.6, 0.005);
    EXPECT_NEAR(after.y, -2 * 0.6, 0.01);
  }
}

TEST(Verification, ASteepImpactSticksAndSpringsBack) {
  // The point of contact has a third of the mass, and swings on the shear spring for as long as it lasts.
  const double impulse = 0.3 * (1 - std::cos(pi * std::sqrt(3 * kShearStiffness))) / 3;
  const dvec2 after = bounce({.stiffness = 1e5F, .friction = 100}, 0.3F);
  EXPECT_NEAR(after.x, 0.3 - impulse, 0.002);
  EXPECT_NEAR(after.y, -2 * impulse, 0.004);
}

TEST(Verification, RollingFrictionSpinsADiscDownAndThenHoldsIt) {
  const Forces forces{
      .box = {20, 2},
      .side = {.stiffness = 1e5F, .dashpot = 200, .friction = 0.8F, .rolling_friction = 0.15F},
      .gravity = 10};
  const double slowing = 2.0 / 3 * 0.15 * 10;
  EitherDem dem = disc_on_floor(forces, 2, -2);
  run(dem, forces, 1, 2e-4F);
  EXPECT_NEAR(dem.grains().vx[0], 2 - slowing, 0.005);
  EXPECT_NEAR(dem.grains().friction->spin[0], slowing - 2, 0.005);
  run(dem, forces, 2, 2e-4F);
  EXPECT_NEAR(dem.grains().x[0] - 1, 2 * 2 / (2 * slowing), 0.01);
  EXPECT_NEAR(dem.grains().friction->spin[0], 0, 1e-3);
}

TEST(Verification, StaticFrictionHoldsAStackThroughEveryReordering) {
  const ContactLaw law{.stiffness = 1e5F, .dashpot = 100, .friction = 0.5F, .rolling_friction = 0.8F};
  const VectorField push = halves(1, 1);
  EitherDem dem;
  dem.edit().add({1, 0.5F}, {}, kRadius, 0);
  dem.edit().add({1, 1.5F}, {}, kRadius, 1);
  for (int step = 0; step < 10000; ++step) {
    // A stranger that comes and goes changes the place of both in the arrays.
    Particles& grains = dem.edit();
    if (step % 2 == 0) {
      grains.add({5, 0.3F}, {}, 0.1F, 2);
    } else {
      grains.erase(std::array{index_of(grains, 2)});
    }
    dem.step({.box = {10, 4}, .pair = law, .side = law, .gravity = 10}, 5e-4F, 1, &push);
  }
  // The dashpots alone would let it creep by a radius.
  EXPECT_NEAR(dem.grains().x[index_of(dem.grains(), 1)], 1, 0.003);
}

TEST(Verification, PullOffForceUnderCohesion) {
  for (const float hertz_length : {0.F, 0.2F}) {
    const Forces resting{
        .box = {10, 2},
        .pair = {.stiffness = 1e4F, .dashpot = 20, .hertz_length = hertz_length, .adhesion = 400},
        .damping = 400};
    const double pull_off = 400 * kRadius / 2;
    EitherDem dem;
    dem.edit().add({4.48F, 1}, {}, kRadius, 0);
    dem.edit().add({5.52F, 1}, {}, kRadius, 1);
    const auto overlap_under = [&](double fraction) {
      const VectorField pull = halves(to_float(-fraction * pull_off), to_float(fraction * pull_off));
      run(dem, resting, 2, 5e-4F, &pull);
      return 1 - (dem.grains().x[1] - dem.grains().x[0]);
    };
    const double linear = pull_off / 1e4;
    EXPECT_NEAR(overlap_under(0), hertz_length == 0 ? linear : std::pow(linear * hertz_length / 0.5, 2.0 / 3),
                1e-4);
    EXPECT_GT(overlap_under(0.99), 0);
    EXPECT_LT(overlap_under(1.01), -kBridgeLength);
  }
}

/// Discs of mixed sizes on a lattice, with random velocities.
EitherDem lattice(glm::vec2 corner, int columns, int rows, float speed, int seed) {
  EitherDem dem;
  for (int k = 0; k < columns * rows; ++k) {
    const auto chance = [&](int stream) { return hash_unit(k, 4 * seed + stream); };
    const glm::ivec2 place(k % columns, k / columns);
    dem.edit().add(corner + 1.2F * glm::vec2(place), speed * (2.F * glm::vec2(chance(0), chance(1)) - 1.F),
                   0.4F + 0.2F * chance(2), k);
  }
  return dem;
}

TEST(Verification, MomentumAndAngularMomentumAreConserved) {
  const auto momenta = [](const Particles& grains) {
    glm::dvec3 total(0);
    for (int k = 0; k < grains.size(); ++k) {
      const dvec2 at = grains.position(k) - 30.F;
      const double spin = grains.friction ? grains.radius[k] * grains.friction->spin[k] / 2 : 0;
      total += glm::dvec3(grains.velocity(k), at.x * grains.vy[k] - at.y * grains.vx[k] + spin);
    }
    return total;
  };
  for (const ContactLaw law : {ContactLaw{1e4F, 20}, ContactLaw{3e4F, 30, 0.3F, 0.5F, 0.2F, 200}}) {
    EitherDem dem = lattice({18, 18}, 20, 20, 5, 0);
    const Particles start = dem.grains();
    run(dem, {.box = {60, 60}, .pair = law}, 1.5F, 0.001F);
    double exchanged = 0;
    for (int k = 0; k < start.size(); ++k) {
      exchanged += glm::distance(dem.grains().velocity(k), start.velocity(dem.grains().tag[k]));
    }
    const glm::dvec3 change = momenta(dem.grains()) - momenta(start);
    EXPECT_GT(exchanged, 1000);
    EXPECT_LT(glm::length(dvec2(change)), 1e-6 * exchanged);
    EXPECT_LT(std::abs(change.z), 4e-6 * exchanged * 30);  // a float near 40 is rounded to 4e-6
  }
}

/// Kinetic, gravitational and elastic, under laws with no friction or cohesion.
double energy(const Particles& grains, const Forces& forces) {
  const auto stored = [](const ContactLaw& law, double overlap, double effective_radius) {
    if (overlap <= 0) return 0.0;
    const double fraction =
        law.hertz_length > 0 ? 0.4 * std::sqrt(overlap * effective_radius) / law.hertz_length : 0.5;
    return fraction * law.stiffness * overlap * overlap;
  };
  double total = 0;
  for (int k = 0; k < grains.size(); ++k) {
    const float radius = grains.radius[k];
    total += glm::dot(grains.velocity(k), grains.velocity(k)) / 2 + forces.gravity * grains.y[k];
    for (const float gap :
         {grains.x[k], grains.y[k], forces.box.x - grains.x[k], forces.box.y - grains.y[k]}) {
      total += stored(forces.side, radius - gap, radius);
    }
    for (int other = 0; other < k; ++other) {
      const float radii = radius + grains.radius[other];
      total += stored(forces.pair, radii - glm::distance(grains.position(k), grains.position(other)),
                      radius * grains.radius[other] / radii);
    }
  }
  return total;
}

TEST(Verification, EnergyStaysBoundedOverALongUndampedRun) {
  for (const ContactLaw law :
       {ContactLaw{.stiffness = 1e4F}, ContactLaw{.stiffness = 5e4F, .hertz_length = 0.5F}}) {
    const Forces forces{.box = {12, 14}, .pair = law, .side = law, .gravity = 2};
    EitherDem dem = lattice({0.6F, 0.6F}, 10, 10, 5, 0);
    const double at_first = energy(dem.grains(), forces);
    for (int second = 0; second < (on_gpu() ? 2 : 100); ++second) {
      run(dem, forces, 1, 5e-4F);
      ASSERT_NEAR(energy(dem.grains(), forces) / at_first, 1, 0.01) << second;
    }
  }
}

/// Lets a column collapse on a rough floor, and gives the slope, in degrees, of the triangle that has the
/// same mean height and mean distance from its axis.
double heap_angle(float friction, float rolling_friction, float adhesion) {
  const Forces forces{.box = {200, 60},
                      .pair = {2e4F, 60, 0, friction, rolling_friction, adhesion},
                      .side = {2e4F, 120, 0, 1, 0.5F},
                      .gravity = 10,
                      .damping = 1};
  dvec2 sums(0);
  for (int seed = 0; seed < 2; ++seed) {
    EitherDem dem = lattice({100 - 0.6F * 13, 0.6F}, 14, 40, 1, seed);
    run(dem, forces, 25, 0.002F);
    for (int k = 0; k < dem.grains().size(); ++k)
      sums += dvec2(std::abs(dem.grains().x[k] - 100), dem.grains().y[k]);
  }
  return std::atan2(sums.y, sums.x) * 180 / pi;
}

void expect_steeper(const std::vector<double>& angles) {
  for (std::size_t k = 1; k < angles.size(); ++k) EXPECT_GT(angles[k], angles[k - 1] + 3) << k;
}

TEST(Verification, AHeapIsSteeperWithMoreSlidingFriction) {
  expect_steeper({heap_angle(0.02F, 0.1F, 0), heap_angle(0.15F, 0.1F, 0), heap_angle(0.6F, 0.1F, 0)});
}

TEST(Verification, AHeapIsSteeperWithMoreRollingFriction) {
  expect_steeper({heap_angle(0.6F, 0, 0), heap_angle(0.6F, 0.15F, 0), heap_angle(0.6F, 0.6F, 0)});
}

TEST(Verification, AHeapIsSteeperWithMoreCohesion) {
  expect_steeper({heap_angle(0.6F, 0.1F, 0), heap_angle(0.6F, 0.1F, 200), heap_angle(0.6F, 0.1F, 600)});
}

}  // namespace
}  // namespace sandreel::test
