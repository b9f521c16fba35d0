#include <gtest/gtest.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/keyer.hpp"
#include "engine/target_cache.hpp"
#include "kit/properties.hpp"
#include "media/frame_reader.hpp"
#include "params/colours.hpp"
#include "params/preset.hpp"

namespace sandreel::test {
namespace {

/// The colour at a place from (0, 0), the top left, to (1, 1).
using Scene = std::function<glm::vec3(glm::vec2)>;

constexpr std::uint32_t kGreenScreen = 0x00B140;
constexpr std::uint32_t kSkin = 0xD09878;
constexpr glm::vec2 kHead{0.5F, 0.3F};
constexpr glm::vec2 kCoat{0.5F, 0.98F};
constexpr glm::vec2 kShadow{0.7F, 0.8F};
constexpr glm::vec2 kCorner{0.02F, 0.02F};

/// With a camera's noise.
Frame shot(const Scene& scene, double time = 0) {
  ColourPicture pixels({320, 240});
  for (int k = 0; k < count_of(pixels.pixels); ++k) {
    const glm::ivec2 at(k % 320, k / 320);
    const glm::vec3 noise(hash_unit(k, 0), hash_unit(k, 1), hash_unit(k, 2));
    const glm::vec3 colour = scene(glm::vec2(at) / glm::vec2(320, 240));
    pixels.pixels[k] = pack(glm::clamp(colour + 0.04F * (noise - 0.5F), 0.F, 1.F));
  }
  return make_frame(
      {time, reinterpret_cast<const std::uint8_t*>(pixels.pixels.data()), 1280, pixels.size, false});
}

Scene flat(std::uint32_t colour) {
  return [colour](glm::vec2) { return unpack(colour); };
}

/// It is darker towards the corners, and has a shadow on it.
Scene unevenly_lit(std::uint32_t colour) {
  return [colour](glm::vec2 at) {
    return unpack(colour) * (1 - 0.5F * glm::length(at - 0.4F)) *
           (glm::length(at - kShadow) < 0.15F ? 0.55F : 1);
  };
}

Scene person_before(const Scene& ground, float width = 0.12F, std::uint32_t coat = 0x203060) {
  return [=](glm::vec2 at) {
    if (glm::length(at - kHead) < width) return unpack(kSkin);
    return std::abs(at.x - kCoat.x) < width && at.y > kHead.y ? unpack(coat) : ground(at);
  };
}

glm::vec3 room(glm::vec2 at) {
  return glm::vec3(0.9F, 0.8F, 0.7F) * (0.55F + 0.4F * std::sin(9 * at.x + 7 * at.y));
}

Scene between_bars(const Scene& scene, glm::vec2 depths) {
  return [=](glm::vec2 at) {
    const glm::vec2 inner = (at - depths) / (1.F - 2.F * depths);
    return std::min(inner.x, inner.y) < 0 || std::max(inner.x, inner.y) >= 1 ? glm::vec3(0) : scene(inner);
  };
}

template <typename Pixel>
Pixel pixel_at(const Picture<Pixel>& picture, glm::vec2 at) {
  const glm::ivec2 pixel(at * glm::vec2(picture.size.width, picture.size.height));
  return picture.row(pixel.y)[pixel.x];
}

Frame keyed(const Scene& scene, KeyColour key = KeyColour::kAuto) {
  return FrameKeyer().keyed(shot(scene), key);
}

TEST(Key, AnUnevenScreenGoesWithItsShadowsAndThePersonStays) {
  for (const std::uint32_t screen : {kGreenScreen, 0x00FF00U, 0x69B277U, 0x34D30EU, 0x0047BBU, 0x0000FFU}) {
    SCOPED_TRACE(screen);
    const Frame frame = keyed(person_before(unevenly_lit(screen)));
    ASSERT_TRUE(frame.shape);
    EXPECT_EQ(pixel_at(*frame.shape, kHead), 255);
    EXPECT_GT(pixel_at(*frame.shape, kCoat), 200);
    for (const glm::vec2 at : {kShadow, kCorner}) {
      EXPECT_EQ(pixel_at(*frame.shape, at), 0);
      EXPECT_EQ(pixel_at(*frame.picture, at), 0);
      EXPECT_EQ(pixel_at(*frame.colour, at), 0xFF000000U);
    }
  }
}

TEST(Key, ADarkCoatIsRaisedAndKeepsItsHue) {
  const std::uint32_t coat = pixel_at(*keyed(person_before(flat(kGreenScreen))).colour, kCoat);
  EXPECT_GT(brightness_of(coat), 85);
  EXPECT_GT(unpack(coat).b, 2 * unpack(coat).r);
}

TEST(Key, NoGreenIsLeftOnTheOutline) {
  const Frame frame = keyed([](glm::vec2 at) {
    const float screen = std::clamp((glm::length(at - kHead) - 0.2F) / 0.02F, 0.F, 1.F);
    return glm::mix(unpack(kSkin), unpack(kGreenScreen), screen);
  });
  for (const std::uint32_t pixel : frame.colour->pixels)
    ASSERT_LT(unpack(pixel).g - std::max(unpack(pixel).r, unpack(pixel).b), 0.08F);
}

TEST(Key, GrassAPitchSkySeaAndATintedSilhouetteAreNoScreens) {
  const Scene grass = [](glm::vec2 at) {
    const glm::ivec2 blade(at * 90.F);
    return unpack(0x40A040) * (0.5F + 0.5F * hash_unit(blade.x, blade.y));
  };
  const Scene deep_sky_over_land = [](glm::vec2 at) { return at.y < 0.62F ? unpack(0x1040B0) : room(at); };
  for (const Scene& ground : {grass, flat(0x508232), flat(0x5A8CDC), flat(0x106E9E), deep_sky_over_land})
    EXPECT_FALSE(keyed(person_before(ground)).shape);
  EXPECT_FALSE(
      keyed([](glm::vec2 at) { return unpack(glm::length(at - kHead) < 0.2F ? 0 : 0x00FF00); }).shape);
}

TEST(Key, AScreenLastsFromItsEmptyOpeningThroughACloseUpAndAFadeUntilACut) {
  FrameKeyer keyer;
  const auto is_keyed = [&](const Scene& scene) {
    return keyer.keyed(shot(scene), KeyColour::kAuto).shape != nullptr;
  };
  const Scene close_up = person_before(flat(kGreenScreen), 0.44F);
  EXPECT_TRUE(is_keyed(flat(kGreenScreen)));
  EXPECT_TRUE(is_keyed(person_before(flat(kGreenScreen))));
  EXPECT_TRUE(is_keyed(close_up));
  EXPECT_TRUE(is_keyed([&](glm::vec2 at) { return 0.3F * close_up(at); }));
  EXPECT_FALSE(is_keyed(flat(0)));
  EXPECT_TRUE(is_keyed(close_up));
  EXPECT_FALSE(is_keyed(room));
  EXPECT_FALSE(is_keyed(flat(kGreenScreen)));
}

TEST(Key, ANamedGroundMayBeAnyColour) {
  check_property(12, [] {
    const int ground = pick(0, 0xFFFFFF);
    const Frame frame =
        keyed(person_before(flat(ground), 0.12F, ground > 0x800000 ? 0 : 0xFFFFFF), KeyColour{ground});
    RC_ASSERT(frame.shape && pixel_at(*frame.shape, kCorner) == 0 && pixel_at(*frame.shape, kCoat) == 255);
  });
  for (const int ground : {0xFFFFFF, 0x000000, 0x808080, 0xFF00FF}) {
    const Frame frame = keyed(person_before(flat(ground)), KeyColour{ground});
    EXPECT_EQ(pixel_at(*frame.shape, kCorner), 0) << ground;
    EXPECT_EQ(pixel_at(*frame.shape, kHead), 255) << ground;
  }
  const Scene dull_screen = person_before(unevenly_lit(0x69B277));
  EXPECT_EQ(pixel_at(*keyed(dull_screen, KeyColour{0x00FF00}).shape, kCorner), 0);
  EXPECT_FALSE(keyed(dull_screen, KeyColour{0xFF00FF}).shape);
  EXPECT_FALSE(keyed(dull_screen, KeyColour::kNone).shape);
}

TEST(Key, AFrameIsKeyedOnceAndByWhatCameBeforeIt) {
  const Scene screen = flat(kGreenScreen);
  StepInput input;
  input.from = input.to = shot(person_before(screen), 0);
  input.coming = {input.from, shot(room, 1)};
  Keyer keyer;
  const StepInput first = keyer.keyed(input);
  input.to = shot(person_before(screen, 0.44F), 0.5);
  const StepInput second = keyer.keyed(input);
  EXPECT_EQ(second.coming.front().picture, first.from.picture);
  EXPECT_EQ(second.coming.back().picture, input.coming.back().picture);
  EXPECT_TRUE(second.to.shape);
  input.params.key = KeyColour::kNone;
  EXPECT_FALSE(keyer.keyed(input).from.shape);
}

TEST(Bars, TheyGetNoSandInALookThatFillsBlackAndAreNoShape) {
  for (const glm::vec2 depths : {glm::vec2(0, 0.125F), glm::vec2(0.34F, 0), glm::vec2(0.1F, 0.1F)}) {
    const Frame frame = keyed(between_bars(person_before(room), depths));
    EXPECT_FALSE(frame.shape);
    for (const char* preset : {"lightbox", "ink"}) {
      const Grid cover = TargetCache().target_for(frame, load_preset(preset), {80, 60})->cover;
      EXPECT_EQ(cover.row(2)[2], 0) << preset;
      EXPECT_EQ(cover.row(57)[77], 0) << preset;
      EXPECT_GT(cover.row(15)[40], 0.7F) << preset;
    }
  }
}

TEST(Bars, AScreenIsFoundBetweenThemAndTheyGoWithIt) {
  const Frame frame = keyed(between_bars(person_before(flat(kGreenScreen)), {0.25F, 0}));
  ASSERT_TRUE(frame.shape);
  for (float x = 0; x < 0.4F; x += 0.003F) ASSERT_EQ(pixel_at(*frame.shape, {x, 0.5F}), 0) << x;
  EXPECT_EQ(pixel_at(*frame.shape, kHead), 255);
}

TEST(Bars, TheyLastThroughDarknessAndSubtitlesUntilThePictureCoversThem) {
  BarFinder finder;
  const Scene boxed = between_bars(room, {0, 0.15F});
  const auto depth = [&](const Scene& scene, double time) {
    return finder.observe(*shot(scene).picture, time).y;
  };
  const int found = depth(boxed, 0);
  EXPECT_NEAR(found, 36, 3);
  EXPECT_EQ(depth(flat(0), 1), found);
  EXPECT_EQ(depth(
                [&](glm::vec2 at) {
                  return at.y > 0.87F && std::abs(at.x - 0.5F) < 0.15F ? glm::vec3(1) : boxed(at);
                },
                2),
            found);
  EXPECT_EQ(depth(room, 3), 0);
  EXPECT_EQ(depth(boxed, 4), 0);
  EXPECT_EQ(depth(boxed, 4.6), found);
}

TEST(Bars, OneLitEdgeAndAPartOfTheOtherAreEnough) {
  const Scene night = [](glm::vec2 at) { return at.y > 0.5F || at.x < 0.2F ? room(at) : glm::vec3(0); };
  EXPECT_NEAR(keyed(between_bars(night, {0, 0.15F})).bars.y, 36, 3);
}

TEST(Bars, ADarkSceneAndAShapeOnBlackHaveNone) {
  const Scene spotlit = [](glm::vec2 at) {
    return room(at) * std::max(1 - 2.5F * glm::length(at - 0.5F), 0.F);
  };
  const Scene horizon = [](glm::vec2 at) { return at.y > 0.3F ? room(at) : glm::vec3(0); };
  for (const Scene& scene : {spotlit, horizon, between_bars(flat(0xFFFFFF), {0.2F, 0.2F}),
                             between_bars(flat(0xFFFFFF), {0.2F, 0})})
    EXPECT_EQ(keyed(scene).bars, glm::ivec2(0));
}

}  // namespace
}  // namespace sandreel::test
