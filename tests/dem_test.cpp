#include "dem/dem.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <tuple>

#include "dem/stir.hpp"
#include "kit/either_solver.hpp"
#include "kit/plain_dem.hpp"
#include "kit/properties.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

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

/// Islands and holes of every size, so that neighbours lie at ragged offsets.
void scatter(Particles& grains, glm::vec2 box, std::mt19937& random, int tries, float speed) {
  const auto between = [&](float min, float max) { return std::uniform_real_distribution(min, max)(random); };
  const glm::vec2 wave(between(0.05F, 2), between(0.05F, 2));
  const float level = between(-1, 0.5F);
  for (int attempt = 0; attempt < tries; ++attempt) {
    const glm::vec2 at(between(0.1F, box.x - 0.1F), between(0.1F, box.y - 0.1F));
    if (attempt > 0 && std::sin(wave.x * at.x) * std::sin(wave.y * at.y) < level) continue;
    grains.add(at, {between(-speed, speed), between(-speed, speed)}, between(0.2F, 0.6F), grains.size());
    if (attempt % 5 == 0) grains.coupling[grains.size() - 1] = 0.3F;
  }
}

/// Each part of the law is on or off.
ContactLaw any_law() {
  const auto maybe = [](float value) { return pick(0, 1) == 1 ? value : 0; };
  if (pick(0, 2) == 0) return {.stiffness = 3000, .dashpot = maybe(12)};
  return {3000, maybe(12), maybe(0.2F), maybe(0.5F), maybe(0.3F), maybe(400)};
}

/// Takes a step, and holds each grain to the plain law. Those that have been crushed, and so have
/// forgotten some of their springs, are noted by tag.
void check_step(EitherDem& dem, PlainDem& plain, const Forces& forces, const VectorField& drive,
                std::set<int>& forgetful) {
  constexpr float kStep = 0.002F;
  const Particles before = dem.grains();
  std::map<int, int> index_of;
  for (int k = 0; k < before.size(); ++k) index_of[before.tag[k]] = k;
  dem.step(forces, kStep, 1, &drive);
  const Particles& after = dem.grains();
  RC_ASSERT(after.size() == before.size());
  for (int k = 0; k < after.size(); ++k) {
    const int old = index_of.at(after.tag[k]);
    const PlainDem::Motion motion = plain.step(before, old, forces, plain_drive(before.position(old)), kStep);
    if (forgetful.contains(after.tag[k])) continue;
    if (after.friction && motion.contacts > kMaxContacts) forgetful.insert(after.tag[k]);
    const dvec2 position = dvec2(before.position(old)) + motion.velocity * double{kStep};
    const dvec2 in_box = glm::clamp(position, dvec2(0), dvec2(forces.box));
    RC_ASSERT(glm::distance(dvec2(after.position(k)), in_box) < 2e-5);
    if (position == in_box) RC_ASSERT(glm::distance(dvec2(after.velocity(k)), motion.velocity) < 2e-3);
    if (after.friction) RC_ASSERT(std::abs(after.friction->spin[k] - motion.spin) < 2e-3);
  }
}

TEST(DemKernels, FollowThePlainLawOnEachInstructionSetWhileGrainsComeAndGo) {
  on_each_instruction_set([] {
    check_property(30, [] {
      const glm::vec2 box(pick(2, 50), pick(2, 10));
      const VectorField drive = sampled_drive(box);
      const ContactLaw pair = any_law();
      const Forces forces{box, pair, pick(0, 1) == 0 ? pair : any_law(), 9, 5};
      std::mt19937 random(pick(0, 1 << 20));
      EitherDem dem;
      PlainDem plain;
      std::set<int> forgetful;
      scatter(dem.edit(), box, random, static_cast<int>(box.x * box.y) * pick(1, 8) / 5 + 1,
              to_float(pick(0, 12)));
      const int first_free_tag = dem.grains().size();
      // Some steps run on the neighbour lists of earlier ones, and some after a sort.
      for (int step = 0; step < 12; ++step) {
        check_step(dem, plain, forces, drive, forgetful);
        if (step % 5 != 4) continue;
        Particles& grains = dem.edit();
        grains.erase(std::array{pick(0, grains.size() - 1)});
        grains.add(box * glm::vec2(hash_unit(step, 0), hash_unit(step, 1)), {}, 0.3F, first_free_tag + step);
      }
    });
  });
}

TEST(PairLists, GiveOneResultOnAnyNumberOfThreadsHoweverLongTheRows) {
  check_property(8, [] {
    const int columns = pick(2, 4000);
    const Stir scene{ContactModel::kHertz, columns, 2 + 12000 / columns};
    const auto result = [&](int threads) {
      const ThreadLimit limit(threads);
      Dem dem;
      dem.edit() = scene.grains();
      for (int step = 0; step < 60; ++step) dem.step(scene.forces(), Stir::kStep);
      RC_ASSERT(
          std::ranges::any_of(dem.grains().friction->spin.values(), [](float spin) { return spin != 0; }));
      return state_hash(dem.grains());
    };
    RC_ASSERT(result(1) == result(pick(2, 7)));
  });
}

TEST(CellSort, OrdersByCellAndThenByFormerPlaceOnAnyNumberOfThreads) {
  check_property(20, [] {
    const ThreadLimit limit(pick(1, 7));
    const glm::vec2 box(pick(1, 200), pick(1, 200));
    const int stray_every = pick(1, 3000);
    const int count = pick(1, 15000);
    Particles grains;
    Particles spare;
    for (int k = 0; k < count; ++k) {
      const float height = k % stray_every == 0 ? hash_unit(k, 1) : to_float(k) / to_float(count);
      grains.add(box * glm::vec2(hash_unit(k, 0), height), {}, 0.5F, k);
    }
    CellSort cells;
    cells.sort(grains, spare, box, 1);
    const CellTable table = cells.table();
    for (int k = 0; k < count; ++k) {
      RC_ASSERT(grains.x[k] == box.x * hash_unit(grains.tag[k], 0));
      RC_ASSERT(table.start[table.cell_of(k)] <= k && k < table.start[table.cell_of(k) + 1]);
      if (k == 0) continue;
      const auto key = [&](int at) {
        return std::tuple(static_cast<int>(grains.y[at]), static_cast<int>(kCellsPerReach * grains.x[at]),
                          grains.tag[at]);
      };
      RC_ASSERT(key(k - 1) < key(k));
    }
  });
}

TEST(Dem, ThousandsInOneSpotStayFiniteAndInTheBox) {
  for (const ContactLaw law : {ContactLaw{.stiffness = 1e5F}, ContactLaw{5e4F, 10, 0.2F, 1, 1, 1000}}) {
    Dem dem;
    for (int k = 0; k < 5000; ++k)
      dem.edit().add({k % 2 == 0 ? 0.F : 0.3F * hash_unit(k, 0), 0}, {}, 0.5F, k);
    for (int step = 0; step < 50; ++step)
      dem.step({.box = {90, 90}, .pair = law, .side = law, .top_speed = 40}, 0.002F);
    for (int k = 0; k < 5000; ++k) {
      ASSERT_LE(glm::length(dem.grains().velocity(k)), 40.01F);
      ASSERT_EQ(glm::clamp(dem.grains().position(k), 0.F, 90.F), dem.grains().position(k));
    }
  }
}

TEST(Particles, EraseKeepsTheOthersInOrder) {
  check_property(30, [] {
    const int one_in = pick(1, 50);
    Particles grains;
    std::vector<int> erased;
    std::vector<int> kept;
    for (int k = 0, count = pick(0, 3000); k < count; ++k) {
      grains.add({k, 0}, {0, -k}, 1, k);
      (hash_unit(k, count) * to_float(one_in) < 1 ? erased : kept).push_back(k);
    }
    grains.erase(erased);
    RC_ASSERT(grains.size() == count_of(kept));
    for (int k = 0; k < grains.size(); ++k)
      RC_ASSERT(grains.tag[k] == kept[k] && grains.x[k] == to_float(kept[k]) && grains.vy[k] == -grains.x[k]);
  });
}

TEST(Dem, OverdampedGrainsThatAreBlownTogetherFromAfarStillMeet) {
  constexpr float kStep = 0.002F;
  const glm::vec2 box(60, 20);
  VectorField drive({30, 4});
  for (int y = -1; y <= 4; ++y) {
    for (int x = -1; x <= 30; ++x) drive.set(x, y, {x < 15 ? 3000 : -3000, 0});
  }
  const ContactLaw law{.stiffness = 100000, .dashpot = 20};
  const Forces forces{box, law, law, 0, 300};
  ASSERT_TRUE(is_overdamped(forces, kStep));
  Dem dem;
  for (int k = 0; k < 20; ++k) dem.edit().add({k % 2 == 0 ? 20 : 40, 1 + k / 2 * 2}, {}, 0.5F, k);
  for (int step = 0; step < 1000; ++step) dem.step(forces, kStep, &drive);
  for (int k = 0; k < 20; ++k)
    EXPECT_NEAR(dem.grains().x[k], dem.grains().tag[k] % 2 == 0 ? 29.5 : 30.5, 0.05);
}

}  // namespace
}  // namespace sandreel::test
