// Dyed sand, and the optical flow that carries it.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "field/flow.hpp"
#include "kit/properties.hpp"
#include "kit/show.hpp"
#include "population/population.hpp"
#include "support/parallel.hpp"

namespace sandreel::test {
namespace {

constexpr int kDyedGrains = 3000;

/// Smooth patches of all colours, none of them dark. Scenes differ by their `seed`.
Paint patches(int seed, glm::vec2 shift = {}) {
  return [=](glm::vec2 point) {
    std::uint32_t colour = 0;
    for (int channel = 0; channel < 3; ++channel) {
      const float noise = value_noise(7.F * (point - shift) + to_float(100 * seed + 20 * channel));
      colour = colour << 8U | static_cast<std::uint32_t>(155 + 100 * noise);
    }
    return colour;
  };
}

/// With the picture's levels as they are.
Params plainly_dyed(int particles = kDyedGrains) {
  Params params = with_particles(particles, "dyed");
  params.local_contrast = 0;
  set_param(params, "threshold", "0.1");
  return params;
}

int colour_error(std::uint32_t one, std::uint32_t other) {
  int most = 0;
  for (const unsigned shift : {0U, 8U, 16U})
    most = std::max(
        most, std::abs(static_cast<int>(one >> shift & 255U) - static_cast<int>(other >> shift & 255U)));
  return most;
}

/// The held grains that are near the picture's colour, over those of a full picture.
double fitting_part(const Readback& snapshot, const Paint& paint) {
  return static_cast<double>(std::ranges::count_if(
             snapshot.particles,
             [&](const Particle& grain) {
               return grain.layer == Layer::kHeld && colour_error(grain.colour, paint(grain.position)) < 45;
             })) /
         kDyedGrains;
}

std::map<std::uint64_t, Particle> grains_in(Layer layer, const Readback& snapshot) {
  std::map<std::uint64_t, Particle> grains;
  for (const Particle& grain : snapshot.particles) {
    if (grain.layer == layer) grains.emplace(grain.id, grain);
  }
  return grains;
}

TEST(Flow, FindsAnyShiftOfATexture) {
  check_property(12, [] {
    const glm::vec2 shift = glm::vec2(pick(-40, 40), pick(-40, 40)) / 1000.F;
    const int seed = pick(0, 50);
    const auto pyramid = [](const Paint& paint) {
      return flow_pyramid(*painted_frame(paint).picture, kAspect);
    };
    const VectorField flow =
        flow_between(pyramid(patches(seed)), pyramid(patches(seed, shift)), kAspect).value();
    float error = 0;
    each_cell(flow.size(), [&](int x, int y) { error += glm::distance(flow.at(x, y), shift); });
    RC_ASSERT(error / to_float(flow.size().area()) <= 0.0005F + 0.06F * glm::length(shift));
  });
}

TEST(Flow, IsExactlyStillInAStillPictureAndHasNoneAcrossACut) {
  const FlowPyramid first = flow_pyramid(*painted_frame(patches(1)).picture, kAspect);
  const VectorField still = flow_between(first, first, kAspect).value();
  each_cell(still.size(), [&](int x, int y) { ASSERT_EQ(still.at(x, y), glm::vec2(0)); });
  EXPECT_FALSE(
      flow_between(first, flow_pyramid(*frame_of(disc({0.6, 0.5}, 0.3F)).picture, kAspect), kAspect));
}

TEST(Flow, ACutIsFoundInADarkSceneToo) {
  const auto dark = [](int seed) {
    const Paint paint = patches(seed);
    return flow_pyramid(*painted_frame([&](glm::vec2 point) {
                           return (paint(point * 0.4F) >> 9U & 0x7FU) * 0x010101U;
                         }).picture,
                        kAspect);
  };
  EXPECT_FALSE(flow_between(dark(1), dark(2), kAspect));
}

TEST(Dye, NoGrainEverChangesItsColourOrAppearsInSightWhateverHappens) {
  check_property(on_gpu() ? 1 : 5, [] {
    Params params = with_particles(1200, "dyed");
    Show show(params);
    show.source().abilities.lead = *rc::gen::element(0.0, 0.1, 1.0);
    std::map<std::uint64_t, std::uint32_t> colours;
    std::set<Layer> layers;
    const auto check = [&](int /*frame*/, const Readback& now) {
      for (const Particle& grain : now.particles) {
        const auto [known, fresh] = colours.emplace(grain.id, grain.colour);
        RC_ASSERT(grain.colour != 0U && known->second == grain.colour);
        RC_ASSERT(!fresh || grain.start_position.y > 1);
        layers.insert(grain.layer);
      }
    };
    for (int scene = 0; scene < 3; ++scene) {
      const glm::vec2 pan = glm::vec2(pick(-20, 20), pick(-20, 20)) / 1000.F;
      show.play_frames(
          [&](int frame) { return painted_frame(patches(scene + frame / 11, pan * to_float(frame))); }, 15,
          check);
      show.use_tool(
          {static_cast<Tool>(pick(0, 3)), {to_float(pick(0, 13)) / 10, to_float(pick(0, 10)) / 10}});
      params.hold = *rc::gen::element(1.F, 1.F, 0.5F, 0.F);
      params.exposure = to_float(pick(-1, 1));
      show.set(params);
      const Frame paused = painted_frame(patches(9));
      for (int step = 0; step < 2; ++step) check(0, show.hold(paused, 1));
    }
    RC_ASSERT(layers.size() == 4U);
  });
}

TEST(Dye, AStillSceneComesToRestWhetherItPlaysOrIsPaused) {
  const Frame still = painted_frame(patches(1));
  Show paused(plainly_dyed());
  EXPECT_GT(fitting_part(paused.hold(still, 240), patches(1)), 0.93);
  EXPECT_TRUE(paused.at_rest());

  Show playing(plainly_dyed());
  std::map<std::uint64_t, Particle> settled;
  playing.play_frames([&](int /*frame*/) { return painted_frame(patches(1)); }, 120,
                      [&](int frame, const Readback& now) {
                        if (frame == 90) settled = grains_in(Layer::kHeld, now);
                      });
  int unmoved = 0;
  for (const auto& [id, grain] : grains_in(Layer::kHeld, playing.view({})))
    unmoved +=
        settled.contains(id) && glm::distance(grain.position, settled.at(id).position) < grain.radius / 2 ? 1
                                                                                                          : 0;
  EXPECT_GT(unmoved, 0.98 * count_of(settled));
}

TEST(Dye, APanCarriesTheSandAndOnlyItsEdgesAreTraded) {
  const glm::vec2 pan(0.012F, -0.004F);
  const auto scene = [&](int frame) { return patches(2, pan * to_float(std::max(frame - 15, 0))); };
  Show show(plainly_dyed());
  std::map<std::uint64_t, Particle> before;
  show.play_frames([&](int frame) { return painted_frame(scene(frame)); }, 35,
                   [&](int frame, const Readback& now) {
                     if (frame == 20) before = grains_in(Layer::kHeld, now);
                     EXPECT_TRUE(frame < 20 || fitting_part(now, scene(frame)) > 0.88)
                         << frame << ": " << fitting_part(now, scene(frame));
                   });
  int carried = 0;
  for (const auto& [id, grain] : grains_in(Layer::kHeld, show.view({})))
    carried +=
        before.contains(id) && glm::distance(grain.position, before.at(id).position + 15.F * pan) < 0.02F ? 1
                                                                                                          : 0;
  EXPECT_GT(carried, 0.7 * kDyedGrains);  // 0.19 of the picture has left the frame
}

TEST(Dye, ACutIsAnAvalancheThatLandsOnTimeAndItsSandEndsInTheDunes) {
  constexpr int kCut = 24;
  constexpr std::uint32_t kRed = 0xE02010;
  const Paint red = [](glm::vec2 /*point*/) { return kRed; };
  Show show(plainly_dyed());
  std::map<std::uint64_t, Particle> old_picture;
  show.play_frames(
      [&](int frame) { return painted_frame(frame < kCut ? red : patches(3)); }, kCut + 20,
      [&](int frame, const Readback& now) {
        if (frame == kCut - 4) old_picture = grains_in(Layer::kHeld, now);
        EXPECT_TRUE(frame != kCut - 4 || fitting_part(now, red) > 0.93) << fitting_part(now, red);
        EXPECT_TRUE(frame < kCut || fitting_part(now, patches(3)) > 0.88)
            << frame << ": " << fitting_part(now, patches(3));
        EXPECT_TRUE(frame != kCut || count_of(grains_in(Layer::kFalling, now)) > 0.8 * kDyedGrains);
      });
  const auto heaped = grains_in(Layer::kHeaped, show.view({}));
  EXPECT_GT(std::ranges::count_if(heaped, [&](const auto& each) { return old_picture.contains(each.first); }),
            30);
}

TEST(Dye, WithNoFramesAheadItFollowsACutWithinTheTimeOfAFall) {
  Show show(plainly_dyed());
  show.source().abilities.lead = 0;
  show.play_frames([](int frame) { return painted_frame(patches(frame < 20 ? 4 : 5)); }, 31,
                   [](int, const Readback&) {});
  EXPECT_GT(fitting_part(show.view({}), patches(5)), 0.88);
}

TEST(Dye, APauseJustBeforeACutKeepsThePictureThatIsOnShow) {
  Show show(plainly_dyed());
  for (int frame = 0; frame < 40; ++frame)
    show.source().frames.push_back(painted_frame(patches(frame < 30 ? 4 : 5), frame / 30.0));
  show.play_on(25);
  const Frame shown = show.source().frames[25];
  for (int step = 0; step < 12; ++step) EXPECT_GT(fitting_part(show.hold(shown, 1), patches(4)), 0.9) << step;
}

TEST(Dye, AFrameThatHasStoodForLongPansOrCutsOnTime) {
  for (const Paint& next : {patches(4, {-0.04F, 0.02F}), patches(5)}) {
    Show show(plainly_dyed());
    show.source().frames = {painted_frame(patches(4)), painted_frame(next, 4)};
    show.play_on(93);  // 4 s, in steps of under 1/23 s
    EXPECT_GT(fitting_part(show.view({}), next), 0.85);
  }
}

TEST(Dye, ItKeepsTimeWhenEveryOtherFrameIsSkipped) {
  const auto scene = [](int frame) { return patches(frame < 40 ? 6 : 7, {0.008 * frame, 0}); };
  Show show(plainly_dyed());
  for (int frame = 0; frame < 70; ++frame)
    show.source().frames.push_back(painted_frame(scene(frame), frame / 30.0));
  for (int frame = 1; frame < 50; frame += 2) {
    show.play_on(1);
    EXPECT_TRUE(frame < 41 || fitting_part(show.view({}), scene(frame)) > 0.8) << frame;
    show.skip(1 / 30.0);
  }
}

TEST(Dye, AHeapRisesIntoThePicture) {
  Params params = plainly_dyed();
  params.opening = Opening::kHeap;
  Show show(params);
  const Shape figure = disc({0.6F, 0.7F}, 0.2F);
  show.hold(frame_of(figure), 20);
  EXPECT_GT(fraction_in(show.play(figure, 55), disc({0.6F, 0.7F}, 0.22F)), 0.45);
}

TEST(Dye, DarknessGetsNoSandUnlessItIsInsideAnOutline) {
  const Shape pupil = disc({0.6F, 0.5F}, 0.15F);
  const Shape outline = disc({0.6F, 0.5F}, 0.35F);
  Frame frame =
      painted_frame([&](glm::vec2 point) { return outline(point) && !pupil(point) ? 0x0000FFU : 0U; });
  const auto held_in = [&](const Shape& where) {
    Show show(with_particles(kDyedGrains, "dyed"));
    const auto held = grains_in(Layer::kHeld, show.hold(frame, 20));
    return to_float(
        std::ranges::count_if(held, [&](const auto& each) { return where(each.second.position); }));
  };
  const Shape middle = disc({0.6F, 0.5F}, 0.12F);
  EXPECT_EQ(held_in(middle), 0);
  EXPECT_NEAR(held_in(outline), 707, 70);
  frame.shape = frame_of(outline).picture;
  EXPECT_NEAR(held_in(middle), 102, 15);
  EXPECT_EQ(held_in(std::not_fn(disc({0.6F, 0.5F}, 0.37F))), 0);
}

TEST(Dye, ItFallsWhenTheHoldGoesAndComesBackWithIt) {
  Params params = plainly_dyed();
  const Frame still = painted_frame(patches(1));
  Show show(params);
  show.hold(still, 15);
  params.hold = 0;
  show.set(params);
  EXPECT_EQ(grains_in(Layer::kHeld, show.hold(still, 5)).size(), 0U);
  show.set(plainly_dyed());
  EXPECT_GT(fitting_part(show.hold(still, 15), patches(1)), 0.9);
}

TEST(Dye, ASeedGivesOneResultOnAnyNumberOfThreads) {
  const auto positions = [](int threads) {
    const ThreadLimit limit(threads);
    Show show(with_particles(20000, "dyed"));
    show.play_frames(
        [](int frame) {
          return painted_frame(patches(frame / 14, {0.01 * frame, 0}));
        },
        18, [](int, const Readback&) {});
    return positions_of(show.view({}));
  };
  EXPECT_TRUE(positions(1) == positions(3));
}

TEST(Dye, ALooseGrainKeepsTheColourThatItTookFromThePicture) {
  constexpr std::uint32_t kYellow = 0xFFE020;
  for (const char* preset : {"sand", "pour"}) {
    Params params = with_particles(1500, preset);
    params.colouring = Colouring::kPicture;
    Show show(params);
    const Shape figure = disc({0.6F, 0.6F}, 0.3F);
    std::map<std::uint64_t, Particle> lit;
    show.play_frames(
        [&](int frame) {
          return painted_frame([&](glm::vec2 point) { return frame < 20 && figure(point) ? kYellow : 0U; });
        },
        23,
        [&](int frame, const Readback& now) {
          if (frame == 17) lit = grains_in(Layer::kHeld, now);
        });
    const auto kept = std::ranges::count_if(show.view({}).particles, [&](const Particle& grain) {
      return lit.contains(grain.id) && grain.colour == kYellow;
    });
    EXPECT_GT(lit.size(), 250U) << preset;
    EXPECT_GT(kept, 0.95 * count_of(lit)) << preset;
  }
}

}  // namespace
}  // namespace sandreel::test
