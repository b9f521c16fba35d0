#include "sim/dem.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>
#include <random>

#include "kit/properties.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

using glm::dvec2;

glm::vec2 plain_drive(glm::vec2 at) { return {30 + 4 * at.x - 9 * at.y, 7 * at.x + 2 * at.y - 50}; }

VectorField sampled_drive(glm::vec2 box) {
  VectorField drive({13, 9});
  for (int y = -1; y <= 9; ++y) {
    for (int x = -1; x <= 13; ++x)
      drive.set(x, y, plain_drive(glm::vec2(x + 0.5, y + 0.5) * box / glm::vec2(13, 9)));
  }
  return drive;
}

/// The force law, stated plainly: the velocity of one grain after a step, from all pairs.
dvec2 plain_velocity(const Grains& grains, int grain, const Forces& forces, double dt) {
  const dvec2 at = grains.position(grain);
  const dvec2 velocity = grains.velocity(grain);
  const auto push = [&](double overlap, double dashpot, double parting_speed) {
    return overlap > 0 ? std::max(0.0, forces.stiffness * overlap - dashpot * parting_speed) : 0;
  };
  dvec2 force(0);
  double contacts = 0;
  for (int other = 0; other < grains.size(); ++other) {
    const dvec2 apart = at - dvec2(grains.position(other));
    const double overlap = double{grains.radius[grain]} + grains.radius[other] - glm::length(apart);
    if (other == grain || overlap <= 0) continue;
    const dvec2 normal = glm::normalize(apart);
    force +=
        normal * push(overlap, forces.dashpot, glm::dot(velocity - dvec2(grains.velocity(other)), normal));
    ++contacts;
  }
  if (contacts > kMostContacts) force *= kMostContacts / contacts;
  for (const int axis : {0, 1}) {
    force[axis] += push(grains.radius[grain] - at[axis], 2 * forces.dashpot, velocity[axis]);
    force[axis] -=
        push(grains.radius[grain] + at[axis] - forces.box[axis], 2 * forces.dashpot, -velocity[axis]);
  }
  force.y -= forces.gravity;
  if (grains.grip[grain] == 1) force += dvec2(plain_drive(at));
  return (velocity + force * dt) / (1 + grains.grip[grain] * forces.damping * dt);
}

/// Islands and holes of every size, so that neighbours lie at ragged offsets.
void scatter(Grains& grains, glm::vec2 box, std::mt19937& random, int tries, float speed) {
  const auto between = [&](float least, float most) {
    return std::uniform_real_distribution(least, most)(random);
  };
  const glm::vec2 wave(between(0.05F, 2), between(0.05F, 2));
  const float level = between(-1, 0.5F);
  for (int attempt = 0; attempt < tries; ++attempt) {
    const glm::vec2 at(between(0.1F, box.x - 0.1F), between(0.1F, box.y - 0.1F));
    if (attempt > 0 && std::sin(wave.x * at.x) * std::sin(wave.y * at.y) < level) continue;
    grains.add(at, {between(-speed, speed), between(-speed, speed)}, between(0.2F, 0.6F), grains.size());
    if (attempt % 5 == 0) grains.grip[grains.size() - 1] = 0.3F;
  }
}

TEST(DemKernels, FollowThePlainForceLawOnEachInstructionSet) {
  on_each_instruction_set([] {
    check_property(12, [] {
      const glm::vec2 box(pick(2, 60), pick(2, 12));
      const VectorField drive = sampled_drive(box);
      // With no dashpot a contact's force is continuous, so that many steps can be compared.
      const bool damped = *rc::gen::arbitrary<bool>();
      const Forces forces{box, 3000, damped ? 12.F : 0.F, 9, 5, 1e9F, &drive};
      const float dt = 0.002F;
      std::mt19937 random(pick(0, 1 << 20));
      Dem dem;
      scatter(dem.edit(), box, random, static_cast<int>(box.x * box.y) * pick(1, 8) / 5 + 1,
              to_float(pick(0, 12)));
      // Later steps run on the neighbour lists of earlier ones.
      for (int step = 0; step < (damped ? 1 : 8); ++step) {
        const Grains before = dem.grains();
        std::vector<int> index_of(before.size());
        for (int k = 0; k < before.size(); ++k) index_of[before.tag[k]] = k;
        dem.step(forces, dt);
        const Grains& after = dem.grains();
        RC_ASSERT(after.size() == before.size());
        for (int k = 0; k < after.size(); ++k) {
          const int old = index_of[after.tag[k]];
          const dvec2 velocity = plain_velocity(before, old, forces, dt);
          const dvec2 position = dvec2(before.position(old)) + velocity * double{dt};
          const dvec2 in_box = glm::clamp(position, dvec2(0), dvec2(box));
          RC_ASSERT(glm::distance(dvec2(after.position(k)), in_box) < 1e-5);
          if (position == in_box) RC_ASSERT(glm::distance(dvec2(after.velocity(k)), velocity) < 1e-3);
        }
      }
    });
  });
}

TEST(Dem, AGrainFallsToItsTerminalSpeed) {
  Dem dem;
  dem.edit().add({5, 90}, {}, 0.5F, 0);
  for (int step = 1; step <= 3000; ++step) {
    dem.step({.box = {10, 100}, .gravity = 10, .damping = 2}, 0.001F);
    ASSERT_NEAR(dem.grains().vy[0], -5 * (1 - std::exp(-2 * step * 0.001)), 0.005);
  }
}

TEST(Dem, AnUndampedCollisionSwapsSpeedsInHalfAPeriod) {
  Dem dem;
  dem.edit().add({4, 5}, {3, 0}, 0.5F, 0);
  dem.edit().add({5.3F, 5}, {}, 0.5F, 1);
  const Grains& grains = dem.grains();
  int touching = 0;
  for (int step = 0; step < 2000; ++step) {
    dem.step({.box = {10, 10}, .stiffness = 5000}, 1e-4F);
    touching += grains.x[1] - grains.x[0] < 1 ? 1 : 0;
  }
  EXPECT_NEAR(touching * 1e-4, std::numbers::pi / std::sqrt(2 * 5000), 2e-4);
  EXPECT_NEAR(grains.vx[0], 0, 0.005);
  EXPECT_NEAR(grains.vx[1], 3, 0.005);
}

TEST(Dem, ThousandsInOneSpotStayFiniteAndInTheBox) {
  Dem dem;
  for (int k = 0; k < 5000; ++k) dem.edit().add({k % 2 == 0 ? 0.F : 0.3F * hash_unit(k, 0), 0}, {}, 0.5F, k);
  for (int step = 0; step < 50; ++step)
    dem.step({.box = {90, 90}, .stiffness = 1e5F, .top_speed = 40}, 0.002F);
  for (int k = 0; k < 5000; ++k) {
    ASSERT_LE(glm::length(dem.grains().velocity(k)), 40.01F);
    ASSERT_EQ(glm::clamp(dem.grains().position(k), 0.F, 90.F), dem.grains().position(k));
  }
}

}  // namespace
}  // namespace sandreel::test
