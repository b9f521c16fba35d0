#include <glm/geometric.hpp>

#include <cmath>
#include <random>

#include "field/grid.hpp"
#include "field/poisson.hpp"
#include "field/signed_distance.hpp"
#include "field/splat.hpp"
#include "field/stencils.hpp"
#include "field/target.hpp"
#include "field/wind.hpp"
#include "kit/pictures.hpp"
#include "kit/properties.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

template <typename Visit>
void for_cells(Size size, const Visit& visit) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) visit(x, y);
  }
}

float brute_force_distance(const Grid& mask, int x, int y) {
  double min = mask.width() + mask.height();
  for_cells(mask.size(), [&](int i, int j) {
    if (mask.row(j)[i] != mask.row(y)[x]) min = std::min(min, std::hypot(i - x, j - y) - 0.5);
  });
  return to_float(mask.row(y)[x] == 1 ? -min : min);
}

TEST(SignedDistance, EqualsBruteForceOnAnyMask) {
  on_each_instruction_set([] {
    check_property(40, [] {
      Grid mask({pick(1, 90), pick(1, 24)});
      std::mt19937 random(pick(0, 1 << 20));
      const double white = *rc::gen::element(0.0, 0.002, 0.02, 0.5, 0.98, 0.998, 1.0);
      for_cells(mask.size(),
                [&](int x, int y) { mask.row(y)[x] = std::bernoulli_distribution(white)(random) ? 1 : 0; });
      const Grid distance = signed_distance(mask);
      for_cells(mask.size(), [&](int x, int y) {
        RC_ASSERT(std::abs(distance.row(y)[x] - brute_force_distance(mask, x, y)) < 1e-4F);
      });
    });
  });
}

TEST(SignedDistance, IsExactAcrossTheLargestPicture) {
  Grid mask({2048, 1080});
  mask.row(3)[5] = mask.row(1000)[2040] = 1;
  const Grid distance = signed_distance(mask);
  double worst = 0;
  for_cells(mask.size(), [&](int x, int y) {
    const double exact = std::min(std::hypot(x - 5, y - 3), std::hypot(x - 2040, y - 1000)) - 0.5;
    worst = std::max(worst, std::abs(distance.row(y)[x] - exact));
  });
  EXPECT_LT(worst, 2e-4);
}

TEST(Binarise, ObeysThresholdAndInvertAndTurnsYUp) {
  GreyPicture picture({3, 2});
  picture.pixels = {127, 128, 220, 0, 0, 255};
  const auto top_row = [&](ThresholdRule rule) {
    const Grid mask = binarise(picture, rule);
    return std::vector(mask.row(1), mask.row(1) + 3);
  };
  EXPECT_EQ(top_row({0.5F, false}), std::vector<float>({0, 1, 1}));
  EXPECT_EQ(top_row({0.8F, false}), std::vector<float>({0, 0, 1}));
  EXPECT_EQ(top_row({0.5F, true}), std::vector<float>({1, 0, 0}));
}

TEST(Resample, KeepsTheMeanAtAnySize) {
  check_property(50, [] {
    Grid source({pick(1, 40), pick(1, 40)});
    for_cells(source.size(), [&](int x, int y) { source.row(y)[x] = hash_unit(x, y); });
    const Grid result = resample(source, {pick(1, 40), pick(1, 40)});
    const auto mean = [](const Grid& grid) { return stencils().sum(grid) / to_float(grid.size().area()); };
    RC_ASSERT(std::abs(mean(result) - mean(source)) < 1e-5F);
  });
}

TEST(Target, BlendsDistancesInPictureHeights) {
  const Size grid{120, 90};
  const auto target_of = [&](float radius) {
    return make_target(*frame_of(disc({0.6F, 0.5F}, radius)).picture, ThresholdRule{}, grid);
  };
  Target between;
  blend(target_of(0.1F), target_of(0.3F), 0.25F, between);
  for_cells(grid, [&](int x, int y) {
    const float from_centre = glm::distance(glm::vec2(x + 0.5, y + 0.5) / 90.F, {0.6F, 0.5F});
    ASSERT_NEAR(between.distance.row(y)[x], from_centre - 0.15F, 0.006);
  });
  EXPECT_NEAR(between.white_fraction, 3.14159 * (0.75 * 0.01 + 0.25 * 0.09) / kAspect, 1e-3);
}

TEST(Splat, LosesNothingAtTheWalls) {
  Grid density({8, 6});
  splat(std::vector{0.F, 2.F, 0.7F}, std::vector{0.F, 1.F, 0.4F}, std::vector{1.F, 2.F, 4.F}, {2, 1},
        density);
  density.fold_border();
  EXPECT_FLOAT_EQ(stencils().sum(density), 7);
  EXPECT_FLOAT_EQ(density.row(0)[0], 1);
  EXPECT_FLOAT_EQ(density.row(5)[7], 2);
}

TEST(Poisson, SolvesTheWeightedEquationOnOddGrids) {
  const Size size{101, 58};
  Grid weight(size);
  for_cells(size, [&](int x, int y) {
    weight.row(y)[x] = to_float(0.55 + 0.45 * std::sin(x / 9.0) * std::cos(y / 7.0));
  });
  weight.mirror_border();
  on_each_instruction_set([&] {
    Poisson poisson(size);
    poisson.set_weight(weight, 0.05F);
    poisson.source().row(10)[10] = 1;
    poisson.source().row(57)[100] = -1;
    const Grid& pressure = poisson.solve(14);
    for_cells(size, [&](int x, int y) {
      float outflow = 0;
      for (const glm::ivec2 to : {glm::ivec2(x - 1, y), {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
        outflow +=
            (weight.row(y)[x] + weight.row(to.y)[to.x]) / 2 * (pressure.row(y)[x] - pressure.row(to.y)[to.x]);
      }
      ASSERT_NEAR(outflow, poisson.source().row(y)[x], 1e-3) << x << ", " << y;
    });
  });
}

TEST(Wind, BlowsAShiftedBandBackByItsShift) {
  const Size size{96, 48};
  Grid density(size);
  Grid cover(size);
  for_cells(size, [&](int x, int y) {
    density.row(y)[x] = x >= 30 && x < 60 ? 1 : 0;
    cover.row(y)[x] = x >= 32 && x < 62 ? 1 : 0;
  });
  Wind wind(size);
  const Grid& pressure = wind.pressure(density, cover, 0.05F);
  EXPECT_NEAR(pressure.row(24)[45] - pressure.row(24)[46], 2, 0.3);
  EXPECT_NEAR(pressure.row(24)[45] - pressure.row(25)[45], 0, 0.05);
  EXPECT_EQ(wind.pressure(cover, cover, 0.05F).row(24)[45], 0);
}

TEST(Drive, IsDragInCappedWindPlusACappedPushFromOutside) {
  const Size size{40, 20};
  Grid pressure(size);
  Grid distance(size);
  for_cells(size, [&](int x, int y) {
    pressure.row(y)[x] = to_float(y < 10 ? -y : -10 * y);
    distance.row(y)[x] = 0.05F * to_float(x - 10);
  });
  on_each_instruction_set([&] {
    VectorField drive(size);
    stencils().drive(pressure, distance, {0.05F, 0.05F}, {20, 4, 7, 100, 0.5F}, drive);
    EXPECT_NEAR(drive.at(5, 5).y, 7 * 1, 1e-4);
    EXPECT_NEAR(drive.at(5, 15).y, 7 * 4, 1e-4);
    EXPECT_EQ(drive.at(5, 5).x, 0);
    EXPECT_NEAR(drive.at(14, 5).x, -100 * 0.2, 1e-3);
    EXPECT_NEAR(drive.at(30, 5).x, -100 * 0.5, 1e-3);
  });
}

Grid noise(Size size, int stream) {
  Grid grid(size);
  for_cells(size, [&](int x, int y) { grid.row(y)[x] = hash_unit(y * size.width + x, stream); });
  return grid;
}

TEST(Stencils, BlurAMixAsTheyMixAndThenBlur) {
  on_each_instruction_set([] {
    check_property(20, [] {
      const Size size{pick(1, 70), pick(1, 40)};
      const Grid first = noise(size, 1);
      const Grid second = noise(size, 2);
      Grid mixed(size);
      Grid expected(size);
      Grid found(size);
      stencils().combine(first, 2, second, -3, mixed);
      mixed.mirror_border();
      stencils().blur(mixed, expected);
      stencils().blur_mix(first, 2, second, -3, found);
      for_cells(size,
                [&](int x, int y) { RC_ASSERT(std::abs(found.row(y)[x] - expected.row(y)[x]) < 1e-5F); });
    });
  });
}

TEST(Splat, OfManyPointsIsThatOfEachAndTheSameOnAnyNumberOfThreads) {
  check_property(12, [] {
    const Size size{pick(4, 200), pick(4, 200)};
    const int count = pick(0, 40000);
    const int stray_every = pick(1, 3000);
    std::array<std::vector<float>, 3> columns;
    Grid each(size);
    for (int k = 0; k < count; ++k) {
      const glm::vec2 at(2 * hash_unit(k, 0),
                         k % stray_every == 0 ? hash_unit(k, 1) : to_float(k) / to_float(count));
      columns[0].push_back(at.x);
      columns[1].push_back(at.y);
      columns[2].push_back(hash_unit(k, 2));
      splat(at, columns[2].back(), {2, 1}, each);
    }
    const auto splat_on = [&](int threads) {
      const ThreadLimit limit(threads);
      Grid density(size);
      splat(columns[0], columns[1], columns[2], {2, 1}, density);
      return density;
    };
    const Grid one = splat_on(1);
    const Grid several = splat_on(pick(2, 7));
    for_cells(size, [&](int x, int y) {
      RC_ASSERT(one.row(y)[x] == several.row(y)[x]);
      RC_ASSERT(std::abs(one.row(y)[x] - each.row(y)[x]) < 1e-3F * (1 + each.row(y)[x]));
    });
  });
}

}  // namespace
}  // namespace sandreel::test
