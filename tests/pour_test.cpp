#include <gmock/gmock.h>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <map>

#include "kit/properties.hpp"
#include "kit/show.hpp"
#include "particles/contacts.hpp"
#include "support/parallel.hpp"

namespace sandreel::test {
namespace {

constexpr glm::vec2 kMiddle(kAspect / 2, 0.55F);

Params pour_of(int particles, const std::vector<std::pair<const char*, const char*>>& settings = {}) {
  Params params = with_particles(particles, "pour");
  for (const auto& [name, value] : settings) set_param(params, name, value);
  return params;
}

Readback only(Layer layer, Readback snapshot) {
  std::erase_if(snapshot.particles, [layer](const Particle& grain) { return grain.layer != layer; });
  return snapshot;
}

int count_in(Layer layer, const Readback& snapshot) { return count_of(only(layer, snapshot).particles); }
int in_air(const Readback& snapshot) {
  return count_in(Layer::kPoured, snapshot) + count_in(Layer::kFalling, snapshot);
}

bool heap_awake(const Readback& snapshot) { return !snapshot.stats.pour || snapshot.stats.pour->heap_awake; }

/// The held grains in a disc, over those that fill it.
double fill_of(const Readback& snapshot, glm::vec2 centre, float radius, int particles) {
  const Readback held = only(Layer::kHeld, snapshot);
  const auto inside = std::ranges::count_if(held.particles, disc(centre, radius), &Particle::position);
  return static_cast<double>(inside) / (particles * std::numbers::pi * radius * radius / kAspect);
}

float peak_of(const Readback& snapshot) {
  float peak = 0;
  for (const Particle& grain : only(Layer::kHeaped, snapshot).particles)
    peak = std::max(peak, grain.position.y);
  return peak;
}

/// In degrees: that of a triangle with the heap's height and area.
float slope_of(const Readback& snapshot) {
  std::map<int, float> profile;
  constexpr float kColumn = 0.03F;
  for (const Particle& grain : only(Layer::kHeaped, snapshot).particles) {
    float& height = profile[round_to_int(grain.position.x / kColumn)];
    height = std::max(height, grain.position.y);
  }
  float area = 0;
  for (const auto& [column, height] : profile) area += height * kColumn;
  return glm::degrees(std::atan(peak_of(snapshot) * peak_of(snapshot) / area));
}

/// What is left of a disc some frames after it has gone dark.
Readback collapse(const Params& params, int frames, std::uint64_t seed = 1) {
  Show show(params, seed);
  show.play(disc(kMiddle, 0.25F), 45);
  return show.play(plain(false), frames);
}

/// Follows every id from one step to the next, and checks where grains come and go.
class Ledger {
 public:
  testing::AssertionResult check(const Readback& now, const Stage& stage) {
    std::map<std::uint64_t, Particle> present;
    for (const Particle& grain : now.particles) {
      if (!present.emplace(grain.id, grain).second)
        return testing::AssertionFailure() << "an id stands twice";
      if (known_.contains(grain.id)) continue;
      ++came_in_;
      if (grain.start_position.y < std::max(stage.max.y, 1.F))
        return testing::AssertionFailure() << "one appeared at " << grain.start_position.y;
    }
    for (const auto& [id, grain] : known_) {
      if (present.contains(id)) continue;
      ++gone_;
      if (grain.position.y + grain.radius > stage.min.y)
        return testing::AssertionFailure() << "one vanished at " << grain.position.y;
    }
    known_ = std::move(present);
    const PourCounts counts = now.stats.pour.value_or(PourCounts{});
    seen_.push_back({came_in_, gone_, in_air(now), count_in(Layer::kHeaped, now)});
    const PourCounts seen = seen_[seen_.size() - 1 - (on_gpu() ? gpu::Pool::kLag : 0)];
    if (counts.came_in != seen.came_in || counts.gone != seen.gone || counts.in_air != seen.in_air ||
        counts.heaped != seen.heaped)
      return testing::AssertionFailure() << "the counts differ";
    return testing::AssertionSuccess();
  }

 private:
  std::map<std::uint64_t, Particle> known_;
  std::vector<PourCounts> seen_{gpu::Pool::kLag};
  std::int64_t came_in_ = 0;
  std::int64_t gone_ = 0;
};

TEST(Pour, EveryGrainComesFromAboveAndIsHeldFallingHeapedOrGoneBelowWhateverTheSettings) {
  check_property(on_gpu() ? 1 : 15, [] {
    const FrameShape shape{*rc::gen::element(0.F, 0.5625F, 2.4F), pick(0, 1) == 1};
    Show show(pour_of(1500));
    show.set_shape(shape);
    Ledger ledger;
    for (int change = 0; change < (on_gpu() ? 2 : 4); ++change) {
      Params params = load_preset("pour");
      for (const ParamSpec& spec : param_table()) {
        const double fraction =
            *rc::gen::element(0.0, 0.5, 1.0, -1.0, -1.0, -1.0, -1.0);  // -1 keeps the preset's
        if (fraction >= 0) set_within(spec, params, fraction);
      }
      params.simulation = SimulationKind::kSand;
      params.population = PopulationRule::kPour;
      params.opening = Opening::kFormed;
      params.particles = *rc::gen::element(100, 1500, 1500, 2500);
      show.set(params);
      show.use_tool({static_cast<Tool>(pick(0, 3)), {to_float(pick(0, 13)) / 10, to_float(pick(0, 5)) / 10}});
      const int period = pick(3, 20);
      const auto film = [period](int frame) {
        return frame / period % 3 == 2 ? plain(period % 2 == 0) : disc({frame % 13 / 10.0, 0.5F}, 0.4F);
      };
      const Stage stage = stage_for(kAspect, {shape.aspect, shape.fill, glm::vec2(params.pan_y)});
      show.play_film(film, 25, [&](int /*frame*/, const Readback& now) {
        RC_ASSERT(std::string(ledger.check(now, stage).message()) == "");
        for (const Particle& grain : now.particles) RC_ASSERT(glm::length(grain.velocity) < 36);
      });
    }
  });
}

TEST(Pour, ASeedGivesOneResultOnAnyNumberOfThreads) {
  const auto positions = [](int threads, std::uint64_t seed) {
    const ThreadLimit limit(threads);
    Show show(pour_of(30000), seed);
    show.play_film([](int frame) { return frame / 20 == 1 ? disc(kMiddle, 0.3F) : plain(true); }, 36,
                   [](int, const Readback&) {});
    EXPECT_GT(count_in(Layer::kHeaped, show.view({})), 2500);
    return positions_of(show.view({}));
  };
  const std::vector<glm::vec2> alone = positions(1, 7);
  EXPECT_TRUE(positions(3, 7) == alone);
  EXPECT_FALSE(positions(2, 8) == alone);
}

TEST(Pour, EachVariantFillsAStillPictureWithNoFramesAheadAndThenRests) {
  for (const char* name : {"pour", "pour-marbles", "pour-snow", "pour-wet"}) {
    for (const Shape& shape : {disc(kMiddle, 0.3F), plain(true)}) {
      Params params = load_preset(name);
      params.particles /= 3;
      Show show(params);
      const Readback still = show.hold(frame_of(shape), name == std::string("pour") ? 45 : 120);
      EXPECT_NEAR(fill_of(still, kMiddle, 0.28F, params.particles), 1, 0.05) << name;
      EXPECT_GT(fraction_in(only(Layer::kHeld, still), shape), 0.98) << name;
      EXPECT_LT(in_air(still), 0.02 * count_of(still.particles)) << name;
      EXPECT_TRUE(still.stats.limits.empty()) << name;
      const Readback later = show.hold(frame_of(shape), 150);
      EXPECT_TRUE(in_air(later) == 0 && !heap_awake(later)) << name;
      EXPECT_TRUE(show.at_rest() || name != std::string("pour"));  // sticky or bouncy grains take longer
    }
  }
}

TEST(Pour, SandForACutLeavesEarlyAndLandsOnItsFrame) {
  constexpr glm::vec2 kLeft(0.3F, 0.6F);
  constexpr glm::vec2 kRight(1, 0.35F);
  constexpr int kGrains = 4000;
  Show show(pour_of(kGrains));
  show.play_film([&](int frame) { return frame < 50 ? disc(kLeft, 0.2F) : disc(kRight, 0.3F); }, 52,
                 [&](int frame, const Readback& now) {
                   if (frame == 46) {
                     EXPECT_GT(count_in(Layer::kPoured, now), kGrains / 10);
                   } else if (frame == 49) {
                     EXPECT_GT(fill_of(now, kLeft, 0.2F, kGrains), 0.95);
                     EXPECT_EQ(fill_of(now, kRight, 0.3F, kGrains), 0);
                   } else if (frame == 50) {
                     EXPECT_EQ(fill_of(now, kLeft, 0.2F, kGrains), 0);
                     EXPECT_GT(fill_of(now, kRight, 0.3F, kGrains), 0.8);
                   }
                 });
}

TEST(Pour, LittleSandComesInAFewTrickles) {
  Show show(pour_of(30000));
  const auto growing = [](int frame) { return disc({kMiddle.x, 0.3F}, 0.2F + 0.002F * to_float(frame)); };
  std::set<int> columns;
  int grains = 0;
  show.play_film(growing, 80, [&](int frame, const Readback& now) {
    for (const Particle& grain : now.particles) {
      if (frame != 60 || grain.position.y < 0.8F) continue;
      columns.insert(round_to_int(100 * grain.position.x));
      ++grains;
    }
  });
  EXPECT_GT(grains, 100);
  EXPECT_LT(columns.size(), 32U);  // of the 64 that the disc spans
}

TEST(Heap, ADiscThatGoesDarkStaysAsADuneThatSleeps) {
  Show show(load_preset("pour"));
  const std::set<std::uint64_t> held = ids_of(only(Layer::kHeld, show.play(disc(kMiddle, 0.25F), 45)));
  const Readback dune = show.play(plain(false), 120);
  EXPECT_GT(
      std::ranges::count_if(ids_of(only(Layer::kHeaped, dune)), [&](auto id) { return held.contains(id); }),
      0.7 * count_of(held));
  // The flanks, from a fifth of its height to four fifths.
  const float peak = peak_of(dune);
  const auto width_at = [&](float height) {
    std::vector<float> xs;
    for (const Particle& grain : dune.particles) {
      if (grain.position.y > height) xs.push_back(grain.position.x);
    }
    return std::ranges::max(xs) - std::ranges::min(xs);
  };
  EXPECT_NEAR(glm::degrees(std::atan(1.2F * peak / (width_at(0.2F * peak) - width_at(0.8F * peak)))), 30, 8);
  for (const Contact& contact : find_contacts(dune.particles)) ASSERT_LT(contact.overlap, 0.3F);
  EXPECT_FALSE(heap_awake(dune));
  EXPECT_EQ(positions_of(show.play(plain(false), 30)), positions_of(dune));

  // It would hide a picture, so it drains when one comes.
  EXPECT_THAT(peak_of(show.play(disc({0.3F, 0.7F}, 0.2F), 120)),
              testing::AllOf(testing::Gt(0.04), testing::Lt(0.13)));
}

TEST(Heap, EachMaterialHasItsOwnSlopeAndCohesionMakesWetSandSteep) {
  const auto slope = [](const Params& params) {
    float total = 0;  // one heap's slope varies by some degrees
    for (int seed = 1; seed <= 4; ++seed) total += slope_of(collapse(params, 110, seed));
    return total / 4;
  };
  EXPECT_LT(slope(with_particles(4000, "pour-marbles")), 12);
  EXPECT_GT(slope(with_particles(4000, "pour-snow")), 20);
  Params wet = with_particles(4000, "pour-wet");
  const float steep = slope(wet);
  EXPECT_GT(steep, slope(with_particles(4000, "pour")) + 3);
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

TEST(Sliders, EachDoesWhatItSaysAndHasRoomBeforeItsLimit) {
  const auto heap = [](const char* name, const char* value) {
    return collapse(pour_of(8000, {{name, value}}), 100);
  };
  const Readback usual = heap("hold", "1");
  EXPECT_LT(slope_of(heap("friction", "0")), slope_of(usual) - 12);
  EXPECT_LT(peak_of(heap("stiffness", "1000")), 0.5F * peak_of(usual));
  EXPECT_LT(peak_of(heap("substeps", "2")), 0.6F * peak_of(usual));

  const auto fall = [](const char* name, const char* value) {
    return -mean_of(only(Layer::kFalling, collapse(pour_of(8000, {{name, value}}), 4)),
                    [](const Particle& grain) { return grain.velocity.y; });
  };
  EXPECT_GT(fall("gravity", "15"), 2 * fall("hold", "1"));
  EXPECT_LT(fall("gravity", "0"), 0.2 * fall("hold", "1"));
  EXPECT_LT(fall("damping", "3000"), 0.5 * fall("hold", "1"));

  for (const auto& setting :
       {std::pair{"stiffness", "200000"}, {"substeps", "18"}, {"damping", "200"}, {"friction", "1.4"}})
    EXPECT_TRUE(Show(pour_of(1000, {setting})).play(plain(true), 1).stats.limits.empty()) << setting.first;
}

TEST(Sliders, HoldRunsFromALockedPictureThroughCrumblingToNone) {
  Show show(pour_of(8000));
  std::vector<int> falling;
  for (const char* hold : {"1", "0.6", "0.3"}) {
    show.set(pour_of(8000, {{"hold", hold}}));
    const Readback now = show.play(disc(kMiddle, 0.3F), 60);
    falling.push_back(in_air(now));
    EXPECT_GT(fill_of(now, kMiddle, 0.3F, 8000), 0.6) << hold;
  }
  EXPECT_TRUE(falling[0] == 0 && falling[1] > 20 && falling[2] > 2 * falling[1])
      << falling[1] << " " << falling[2];
  show.set(pour_of(8000, {{"hold", "0"}}));
  const Readback fallen = show.play(disc(kMiddle, 0.3F), 75);
  EXPECT_EQ(count_in(Layer::kHeaped, fallen), count_of(fallen.particles));
  show.set(pour_of(8000));
  EXPECT_GT(fill_of(show.play(disc(kMiddle, 0.3F), 45), kMiddle, 0.3F, 8000), 0.95);
}

TEST(PourTools, TheyKnockGrainsOffAndNewOnesHealTheHole) {
  const std::vector<std::vector<ToolEvent>> strokes{
      {{Tool::kBlast, kMiddle}},
      {{Tool::kPlough, kMiddle - glm::vec2(0.3F, 0)}, {Tool::kPlough, kMiddle + glm::vec2(0.3F, 0)}, {}}};
  for (const std::vector<ToolEvent>& stroke : strokes) {
    Show show(pour_of(10000));
    const std::set<std::uint64_t> before = ids_of(only(Layer::kHeld, show.play(disc(kMiddle, 0.4F), 50)));
    for (const ToolEvent& event : stroke) show.use_tool(event);
    const Readback hit = show.play(disc(kMiddle, 0.4F), 4);
    EXPECT_LT(fill_of(hit, kMiddle, 0.035F, 10000), 0.2);
    EXPECT_GT(count_in(Layer::kFalling, hit), 200);
    const Readback healed = only(Layer::kHeld, show.play(disc(kMiddle, 0.4F), 60));
    EXPECT_GT(fill_of(healed, kMiddle, 0.1F, 10000), 0.93);
    EXPECT_GT(std::ranges::count_if(ids_of(healed), [&](auto id) { return !before.contains(id); }), 200);
  }
}

TEST(PourTools, ABeatShakesSandOffTheOutlineAndABlastThrowsUpTheDune) {
  Show show(pour_of(10000, {{"beat", "1"}}));
  EXPECT_EQ(in_air(show.play(disc(kMiddle, 0.3F), 60)), 0);
  show.source().beats = [](double, double) { return 1.F; };
  EXPECT_THAT(count_in(Layer::kFalling, show.play(disc(kMiddle, 0.3F), 1)),
              testing::AllOf(testing::Gt(30), testing::Lt(200)));
  const float peak = peak_of(show.play(plain(false), 120));
  show.use_tool({Tool::kBlast, {kMiddle.x, 0.1F}});
  EXPECT_GT(peak_of(show.play(plain(false), 6)), peak + 0.05F);
}

}  // namespace
}  // namespace sandreel::test
