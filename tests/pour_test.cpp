#include <gmock/gmock.h>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <complex>
#include <map>
#include <numbers>
#include <numeric>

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

constexpr float kColumn = 0.05F;

/// The depth of the heap's sand in each column from `left`, if it lay packed.
std::vector<float> skyline_of(const Readback& snapshot, float left = 0) {
  std::vector<float> depths(static_cast<std::size_t>((kAspect - 2 * left) / kColumn));
  for (const Particle& grain : only(Layer::kHeaped, snapshot).particles) {
    const auto column = static_cast<std::size_t>((grain.position.x - left) / kColumn);
    if (column < depths.size() && grain.position.y > 0)
      depths[column] += std::numbers::pi_v<float> * grain.radius * grain.radius / (0.8F * kColumn);
  }
  return depths;
}

/// In degrees: the mean of the steepest quarter of the skyline.
float slope_of(const Readback& snapshot) {
  const std::vector<float> depths = skyline_of(snapshot);
  std::vector<float> slopes;
  for (std::size_t k = 2; k < depths.size(); ++k)
    slopes.push_back(glm::degrees(std::atan(std::abs(depths[k] - depths[k - 2]) / (2 * kColumn))));
  std::ranges::sort(slopes, std::greater{});
  slopes.resize(slopes.size() / 4);
  return std::reduce(slopes.begin(), slopes.end()) / to_float(slopes.size());
}

double mean_height(const Readback& snapshot) {
  return mean_of(only(Layer::kHeaped, snapshot), [](const Particle& grain) { return grain.position.y; });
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
