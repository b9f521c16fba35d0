#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <set>

#include "kit/pouring.hpp"
#include "particles/contacts.hpp"

namespace sandreel::test {
namespace {

TEST(Heap, ALowRangeWithPeaksAndSaddlesSpansAWideFrameInThreeSeconds) {
  for (const int particles : {15000, 60000}) {
    int covered = 0;  // by chance, a saddle may still be thin
    for (int seed = 1; seed <= 3; ++seed) {
      Show show(pour_of(particles), seed);
      show.set_shape({2.4F});
      const Readback now = show.play(disc(kMiddle, 0.1F), 90);
      const std::vector<float> depths = skyline_of(now, stage_for(kAspect, {2.4F}).min.x);
      covered += std::ranges::min(depths) > 0.005F ? 1 : 0;
      EXPECT_GT(std::ranges::min(depths), 0) << particles;
      EXPECT_GT(std::ranges::max(depths), std::ranges::min(depths) + 0.05F) << particles;
      EXPECT_LT(peak_of(now), 0.18F) << particles;
      EXPECT_NEAR(slope_of(now), 26, 10) << particles;
    }
    EXPECT_GE(covered, 2) << particles;
  }
}

TEST(Heap, UnderFallingSandOnlyItsSkinFlowsAndTheBedSinksAsOne) {
  Show show(pour_of(40000));
  show.play(disc(kMiddle, 0.2F), 75);
  int frozen = 0;
  int flowing = 0;
  const auto blinking = [](int frame) { return disc({frame / 10 % 2 == 0 ? 0.3F : 1.F, 0.6F}, 0.3F); };
  show.play_film(blinking, 60, [&](int /*frame*/, const Readback& now) {
    ASSERT_LT(peak_of(now), 0.21F);
    for (const Particle& grain : only(Layer::kHeaped, now).particles) {
      const glm::vec2 moved = grain.position - grain.start_position;
      frozen += moved.y < 0 && std::abs(moved.x) < 1e-6F ? 1 : 0;
      flowing += std::abs(moved.x) > 0.1F * grain.radius ? 1 : 0;
    }
  });
  EXPECT_GT(flowing, 5000);
  EXPECT_GT(frozen, 2 * flowing);
}

TEST(Heap, ADiscThatGoesDarkStaysAsADuneThatSleeps) {
  Show show(pour_of(30000));
  const std::set<std::uint64_t> held = ids_of(only(Layer::kHeld, show.play(disc(kMiddle, 0.25F), 45)));
  const Readback dune = show.play(plain(false), 120);
  EXPECT_GT(
      std::ranges::count_if(ids_of(only(Layer::kHeaped, dune)), [&](auto id) { return held.contains(id); }),
      0.4 * count_of(held));
  EXPECT_GT(peak_of(dune), 0.2F);
  EXPECT_NEAR(slope_of(dune), 30, 8);
  // The very worst of some 20,000 contacts is a matter of chance.
  std::vector<Contact> contacts = find_contacts(dune.particles);
  std::ranges::sort(contacts, std::greater{}, &Contact::overlap);
  EXPECT_LT(contacts.at(0).overlap, 0.45F);
  EXPECT_LT(contacts.at(3).overlap, 0.3F);
  EXPECT_FALSE(heap_awake(dune));
  EXPECT_EQ(positions_of(show.play(plain(false), 30)), positions_of(dune));
  show.effort = 0.5F;
  EXPECT_FALSE(heap_awake(show.play(plain(false), 2))) << "shedding work must not make more";
  show.effort = 1;

  // It would hide a picture, so it sinks when one comes.
  EXPECT_THAT(peak_of(show.play(disc({0.3F, 0.7F}, 0.2F), 120)),
              testing::AllOf(testing::Gt(0.06), testing::Lt(0.18)));
}

TEST(Heap, AFrozenBedThawsWhenItsMaterialChangesAndUnderThePlough) {
  const auto after = [](const std::function<void(Show&)>& change) {
    Show show(pour_of(20000));
    show.play(disc(kMiddle, 0.25F), 45);
    const Readback before = show.play(plain(false), 90);
    change(show);
    return std::pair(before, show.play(plain(false), 45));
  };
  const auto lowered_by = [&](const char* name, const char* value) {
    const auto [before, now] = after([&](Show& show) { show.set(pour_of(20000, {{name, value}})); });
    return 1 - mean_height(now) / mean_height(before);
  };
  EXPECT_GT(lowered_by("stiffness", "3300"), 0.15);
  EXPECT_GT(lowered_by("friction", "0"), 0.15);
  EXPECT_NEAR(lowered_by("stiffness", "130000"), 0, 0.08);

  const auto [before, ploughed] = after([](Show& show) {
    show.use_tool({Tool::kPlough, {kMiddle.x - 0.2F, 0.04F}});
    show.use_tool({Tool::kPlough, {kMiddle.x + 0.2F, 0.04F}});
    show.use_tool({});
  });
  const auto middle = static_cast<std::size_t>(kMiddle.x / kColumn);
  float most = 0;
  for (std::size_t k = middle - 2; k <= middle + 2; ++k)
    most = std::max(most, std::abs(skyline_of(ploughed)[k] - skyline_of(before)[k]));
  EXPECT_GT(most, 0.005F);
}

TEST(Heap, EachMaterialHasItsOwnSlopeAndCohesionMakesWetSandSteep) {
  const auto slope = [](const Params& params) {
    float total = 0;  // one heap's slope varies by some degrees
    for (int seed = 1; seed <= 4; ++seed) total += slope_of(collapse(params, 110, seed));
    return total / 4;
  };
  const float dry = slope(with_particles(4000, "pour"));
  EXPECT_LT(slope(with_particles(4000, "pour-marbles")), dry - 8);
  EXPECT_GT(slope(with_particles(4000, "pour-snow")), 20);
  Params wet = with_particles(4000, "pour-wet");
  const float steep = slope(wet);
  EXPECT_GT(steep, dry + 3);
  wet.cohesion = 0;
  EXPECT_GT(steep, slope(wet) + 3);
}

TEST(Heap, WithNoFloorOrAnotherPresetAllLooseSandFallsOut) {
  EXPECT_THAT(collapse(pour_of(4000, {{"floor", "false"}}), 60).particles, testing::IsEmpty());
  for (const char* name : {"stipple", "boids"}) {
    Show show(pour_of(4000));
    show.play(plain(true), 40);
    const int heaped = count_in(Layer::kHeaped, show.play(disc(kMiddle, 0.3F), 40));
    show.set(with_particles(4000, name));
    EXPECT_GT(count_in(Layer::kFalling, show.play(disc(kMiddle, 0.3F), 1)), 0.9 * heaped);
    const Readback later = show.play(disc(kMiddle, 0.3F), 45);
    EXPECT_EQ(count_in(Layer::kHeld, later), count_of(later.particles));
    EXPECT_FALSE(later.stats.pour);
  }
}

TEST(Heap, ItLiesAtTheBottomOfAnyFrameAndFollowsItsEdge) {
  Show show(pour_of(6000));
  show.play(disc(kMiddle, 0.3F), 45);
  for (const FrameShape shape : {FrameShape{}, {0.8F}, {0.5625F}}) {
    show.set_shape(shape);
    const Readback dune = show.play(plain(false), 100);
    const float bottom = stage_for(kAspect, shape).min.y;
    EXPECT_GT(count_in(Layer::kHeaped, dune), 600);
    for (const Particle& grain : dune.particles) ASSERT_NEAR(grain.position.y, bottom + 0.13F, 0.17F);
  }
}

}  // namespace
}  // namespace sandreel::test
