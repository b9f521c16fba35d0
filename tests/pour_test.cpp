#include <gmock/gmock.h>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <complex>
#include <map>
#include <numbers>
#include <numeric>

#include "kit/pouring.hpp"
#include "kit/properties.hpp"
#include "kit/show.hpp"
#include "particles/contacts.hpp"
#include "support/parallel.hpp"

namespace sandreel::test {
namespace {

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
      // The GPU's counts start afresh when it takes a smaller pool.
      params.particles = *rc::gen::element(on_gpu() ? 1000 : 100, 1500, 1500, 2500);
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
      EXPECT_LT(count_in(Layer::kPoured, still), 0.02 * count_of(still.particles)) << name;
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
  std::vector<int> columns(150);
  int grains = 0;
  show.play_film(growing, 80, [&](int frame, const Readback& now) {
    for (const Particle& grain : now.particles) {
      if (frame != 60 || grain.layer != Layer::kPoured || grain.position.y < 0.8F) continue;
      ++columns.at(round_to_int(100 * grain.position.x));
      ++grains;
    }
  });
  EXPECT_GT(grains, 100);
  std::ranges::sort(columns, std::greater{});
  EXPECT_GT(std::reduce(columns.begin(), columns.begin() + 16),
            0.75 * grains);  // of the 64 that the disc spans
}

TEST(Pour, ACurtainHasNoStripesAtTheSpacingOfTheSpouts) {
  for (const float width : {0.02F, 0.1F, 0.5F}) {  // of the band that turns white in each frame
    Show show(pour_of(20000));
    std::vector<float> xs;
    const auto rising = [=](int frame) {
      return [=](glm::vec2 at) { return at.y < 0.1F * width * to_float(frame); };
    };
    show.play_film(rising, 16, [&](int /*frame*/, const Readback& now) {
      for (const Particle& grain : only(Layer::kPoured, now).particles) {
        if (grain.start_position.y > 1) xs.push_back(grain.position.x);
      }
    });
    ASSERT_GT(xs.size(), 500U);
    for (const float stripes : {96.F, 48.F, 24.F}) {
      std::complex<float> sum;
      for (const float x : xs) sum += std::polar(1.F, 2 * std::numbers::pi_v<float> * stripes * x / kAspect);
      EXPECT_LT(std::abs(sum) / to_float(xs.size()), 0.3F) << width << " " << stripes;
    }
  }
}

TEST(Pour, ABodyThatIsLetGoKeepsItsShapeAndThenPartsInClumps) {
  Show show(pour_of(20000, {{"floor", "false"}}));
  const Readback body = show.play(disc({kMiddle.x, 0.8F}, 0.15F), 45);
  const auto neighbours_within = [&](float reach, const Readback& now) {
    std::map<std::uint64_t, glm::vec2> places;
    for (const Particle& grain : now.particles) places[grain.id] = grain.position;
    const std::vector<Contact> pairs = find_contacts(body.particles);
    const auto near = std::ranges::count_if(pairs, [&](const Contact& pair) {
      return glm::distance(places.at(body.particles[pair.first].id),
                           places.at(body.particles[pair.second].id)) < reach;
    });
    return to_float(near) / to_float(pairs.size());
  };
  EXPECT_GT(neighbours_within(0.02F, show.play(plain(false), 3)), 0.9F);
  EXPECT_THAT(neighbours_within(0.025F, show.play(plain(false), 12)),
              testing::AllOf(testing::Gt(0.35F), testing::Lt(0.8F)));
}

TEST(Pour, AGrainKnowsItsTimeInItsLayerAndKeepsItsLump) {
  Show show(pour_of(2000, {{"floor", "false"}}));
  const Readback held = show.play(disc(kMiddle, 0.3F), 20);
  EXPECT_THAT(mean_of(only(Layer::kHeld, held), &Particle::age),
              testing::AllOf(testing::Gt(0.1), testing::Lt(0.5)));
  const Readback falling = only(Layer::kFalling, show.play(plain(false), 6));
  EXPECT_NEAR(mean_of(falling, &Particle::age), 0.2, 0.03);
  EXPECT_GT(mean_of(falling, [](const Particle& grain) { return std::abs(grain.lump); }), 0.15);
  std::map<std::uint64_t, float> lumps;
  for (const Particle& grain : only(Layer::kHeld, held).particles) lumps[grain.id] = grain.lump;
  for (const Particle& grain : falling.particles) {
    if (lumps.contains(grain.id)) {
      ASSERT_EQ(grain.lump, lumps[grain.id]);
    }
  }
}

TEST(Pour, APictureCrumblesAtAnEdgeThatTheFrameShowsAndAtNoOther) {
  struct Edge {
    float raggedness;
    int shed;
  };
  const auto edge_in = [](FrameShape shape) {
    Show show(pour_of(10000, {{"floor", "false"}}));
    show.set_shape(shape);
    show.play_film([](int) { return plain(true); }, 50, [](int, const Readback&) {});
    const Readback now = show.view({});
    std::vector<float> lefts(20, 1);
    for (const Particle& grain : only(Layer::kHeld, now).particles) {
      float& left = lefts[std::min(static_cast<int>(20 * grain.position.y), 19)];
      left = std::min(left, grain.position.x);
    }
    const Edge edge{std::ranges::max(lefts) - std::ranges::min(lefts), count_in(Layer::kFalling, now)};
    EXPECT_EQ(in_air(show.hold(frame_of(plain(true)), 75)), 0);  // a pause comes to rest
    return edge;
  };
  const Edge hidden = edge_in({});
  EXPECT_LT(hidden.raggedness, 0.005F);
  EXPECT_EQ(hidden.shed, 0);
  const Edge shown = edge_in({16.F / 9});
  EXPECT_GT(shown.raggedness, 0.02F);
  EXPECT_GT(shown.shed, 30);
}

TEST(Sliders, EachDoesWhatItSaysAndHasRoomBeforeItsLimit) {
  const auto heap = [](const char* name, const char* value) {
    return collapse(pour_of(8000, {{name, value}}), 100);
  };
  const Readback usual = heap("hold", "1");
  EXPECT_LT(slope_of(heap("friction", "0")), slope_of(usual) - 12);
  EXPECT_LT(peak_of(heap("stiffness", "1000")), 0.5F * peak_of(usual));
  EXPECT_LT(peak_of(heap("substeps", "2")), 0.7F * peak_of(usual));

  const auto fall = [](const char* name, const char* value) {
    return -mean_of(only(Layer::kFalling, collapse(pour_of(8000, {{name, value}}), 4)),
                    [](const Particle& grain) { return grain.velocity.y; });
  };
  EXPECT_GT(fall("gravity", "15"), 2 * fall("hold", "1"));
  EXPECT_LT(fall("gravity", "0"), 0.2 * fall("hold", "1"));
  EXPECT_LT(fall("damping", "3000"), 0.5 * fall("hold", "1"));

  for (const auto& setting :
       {std::pair{"stiffness", "90000"}, {"substeps", "12"}, {"damping", "200"}, {"friction", "1.4"}})
    EXPECT_TRUE(Show(pour_of(1000, {setting})).play(plain(true), 1).stats.limits.empty()) << setting.first;
}

TEST(Sliders, DunesOfGrainsAThirtiethAsStiffLieLower) {
  const auto height = [](const char* stiffness) {
    return mean_height(Show(pour_of(30000, {{"stiffness", stiffness}})).play(disc(kMiddle, 0.1F), 90));
  };
  EXPECT_LT(height("1867"), 0.8 * height("56000"));
}

TEST(Sliders, HoldRunsFromALockedPictureThroughCrumblingToNone) {
  Show show(pour_of(8000));
  show.play(disc(kMiddle, 0.3F), 60);  // while the dunes are poured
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

TEST(Sliders, WeightlessSandFallsWhenItIsLetGoAndComesBack) {
  for (const char* name : {"lightbox", "mosaic"}) {
    SCOPED_TRACE(name);
    Params params = with_particles(1500, name);
    const Shape picture = disc(kMiddle, 0.2F);
    const Shape top = [](glm::vec2 at) { return at.y > 0.6F; };
    Show show(params);
    const double held = fraction_in(show.play(picture, 10), top);
    EXPECT_GT(held, 0.35);
    params.hold = 0;
    show.set(params);
    const Readback fallen = show.play(picture, 30);
    EXPECT_GT(count_in(Layer::kHeaped, fallen), 100);
    EXPECT_EQ(fraction_in(fallen, top), 0);
    params.hold = 1;
    show.set(params);
    EXPECT_NEAR(fraction_in(show.play(picture, 25), top), held, 0.02);
  }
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
  EXPECT_EQ(in_air(show.play(disc(kMiddle, 0.3F), 120)), 0);
  show.source().sounds = [](double, double) { return SoundLevels{.beat = 1}; };
  EXPECT_THAT(count_in(Layer::kFalling, show.play(disc(kMiddle, 0.3F), 1)),
              testing::AllOf(testing::Gt(30), testing::Lt(200)));
  const float peak = peak_of(show.play(plain(false), 120));
  show.use_tool({Tool::kBlast, {kMiddle.x, 0.1F}});
  EXPECT_GT(peak_of(show.play(plain(false), 6)), peak + 0.05F);
}

}  // namespace
}  // namespace sandreel::test
