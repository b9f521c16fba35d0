#include <gmock/gmock.h>

#include <algorithm>
#include <thread>

#include "draw/cutout.hpp"
#include "draw/palettes.hpp"
#include "draw/renderer.hpp"
#include "draw/style.hpp"
#include "kit/properties.hpp"
#include "kit/show.hpp"

namespace sandreel::test {
namespace {

constexpr glm::vec2 kCentre(kAspect / 2, 0.5F);
constexpr Size kSize{400, 300};

ColourPicture photograph(const Readback& particles, const Look& look, Size size = kSize, float zoom = 1) {
  ColourPicture picture(size);
  make_cpu_renderer()->draw({particles.edited(), 1, look, frame_box(kAspect, size, {zoom})}, picture);
  return picture;
}

/// The mean linear light in a disc, whose lengths are in heights.
glm::vec3 light_in(const ColourPicture& picture, glm::vec2 centre, float radius) {
  const Framing framing{picture.size};
  glm::vec3 total(0);
  float pixels = 0;
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      if (glm::distance(framing.to_box(glm::vec2(x, y) + 0.5F, kAspect), centre) > radius) continue;
      total += to_linear(unpack(picture.row(y)[x]));
      ++pixels;
    }
  }
  return total / pixels;
}

Readback one_grain(float radius, glm::vec2 velocity = {}) {
  Readback snapshot;
  snapshot.aspect = snapshot.stage.max.x = kAspect;
  snapshot.stats.mean_radius = 0.003F;
  snapshot.particles = {{7, kCentre, velocity, radius, 1, 0.5F, kCentre, radius, Layer::kFalling}};
  return snapshot;
}

Params lit(const std::vector<std::pair<const char*, const char*>>& settings = {},
           const char* preset = "pour") {
  Params params = with_particles(8000, preset);
  for (const auto& [name, value] : settings) set_param(params, name, value);
  return params;
}

const Readback& sand_disc() {
  static const Readback snapshot = Show(lit({{"floor", "false"}})).play(disc(kCentre, 0.3F), 60);
  return snapshot;
}

TEST(Sunlight, ABodyIsLitOnTheSunsSideAndCastsItsShadowOnTheOther) {
  for (const auto& [angle, towards] : {std::pair{"0", glm::vec2(1, 0)}, {"90", {0, 1}}, {"180", {-1, 0}}}) {
    Readback sand = sand_disc();
    sand.stats.pour.reset();  // so that the wall is lit evenly
    const ColourPicture picture = photograph(sand, lit({{"sun_angle", angle}, {"background", "#808080"}}));
    EXPECT_GT(light_in(picture, kCentre + 0.27F * towards, 0.025F).g,
              1.5F * light_in(picture, kCentre - 0.27F * towards, 0.025F).g)
        << angle;
    EXPECT_LT(light_in(picture, kCentre - 0.32F * towards, 0.006F).g,
              0.7F * light_in(picture, kCentre + 0.32F * towards, 0.006F).g)
        << angle;
  }
}

TEST(Sunlight, WarmthAndTheGradeDoWhatTheySay) {
  const auto sand = [](const char* name, const char* value) {
    return light_in(photograph(sand_disc(), lit({{"exposure", "-1.5"}, {name, value}})), kCentre, 0.15F);
  };
  const glm::vec3 usual = sand("contrast", "1");
  EXPECT_NEAR(sand("exposure", "-0.5").g / usual.g, 2, 0.05);
  EXPECT_GT(sand("warmth", "1").r / sand("warmth", "1").b,
            1.25F * sand("warmth", "-1").r / sand("warmth", "-1").b);
  EXPECT_NEAR(sand("saturation", "0").r, sand("saturation", "0").b, 1e-3);
  const auto wall = [](const char* contrast) {
    return light_in(photograph(sand_disc(), lit({{"contrast", contrast}})), {0.1F, 0.1F}, 0.05F).g;
  };
  EXPECT_LT(wall("1.5"), 0.5F * wall("1"));
}

TEST(Sunlight, AGrainKeepsItsLightHoweverFastOrSmallItIsDrawn) {
  const Params look = lit(
      {{"fines", "false"}, {"shutter", "0.012"}, {"background", "#000"}, {"bloom", "0"}, {"glints", "0"}});
  const auto total = [&](const Readback& grain, Size size) {
    return light_in(photograph(grain, look, size), kCentre, 0.1F).r;
  };
  const float still = total(one_grain(0.006F), {800, 600});
  for (const float speed : {1.F, 2.F, 4.F})
    EXPECT_NEAR(total(one_grain(0.006F, {0, -speed}), {800, 600}) / still, 1, 0.25) << speed;
  EXPECT_NEAR(total(one_grain(0.006F), {64, 48}) / still, 1, 0.3);
  const auto peak = [&](float speed) {
    return light_in(photograph(one_grain(0.006F, {0, -speed}), look), kCentre, 0.004F).r;
  };
  EXPECT_LT(peak(4), 0.4F * peak(0));
}

TEST(Sunlight, AGrainTurnsWithItsSpinWhileTheLightStaysWhereItIs) {
  const Params look =
      lit({{"fines", "false"}, {"background", "#000"}, {"sun_angle", "180"}, {"exposure", "-1"}});
  Readback grain = one_grain(0.2F);
  const ColourPicture before = photograph(grain, look);
  for (const float angle : {0.5F, 2.F, 3.F}) {
    grain.particles[0].angle = grain.particles[0].start_angle = angle;
    const ColourPicture turned = photograph(grain, look);
    EXPECT_NE(turned.pixels, before.pixels);
    EXPECT_GT(light_in(turned, kCentre - glm::vec2(0.18F, 0), 0.025F).r,
              1.3F * light_in(turned, kCentre + glm::vec2(0.18F, 0), 0.025F).r);
  }
  Show show(lit());
  show.play(disc(kCentre, 0.3F), 40);
  const Readback avalanche = show.play(plain(false), 30);
  EXPECT_GT(mean_of(avalanche, [](const Particle& each) { return std::abs(each.angle - each.start_angle); }),
            0.005);  // most of a dune is frozen
}

TEST(Sunlight, SandAtRestDoesNotFlickerHoweverTheSolverOrdersIt) {
  Show show(lit());
  const ColourPicture before = photograph(show.play(disc(kCentre, 0.3F), 210), lit());
  Readback later = show.play(disc(kCentre, 0.3F), 1);
  std::ranges::reverse(later.particles);
  const ColourPicture after = photograph(later, lit());
  int changed = 0;
  for (std::size_t k = 0; k < before.pixels.size(); ++k)
    changed += std::abs(brightness_of(before.pixels[k]) - brightness_of(after.pixels[k])) > 6 ? 1 : 0;
  EXPECT_LT(changed, 30);
}

/// How the green of a square about the centre varies: its deviation over its mean, and how like the pixel so
/// many to its right each is.
glm::vec2 texture_of(const ColourPicture& picture, int lag) {
  constexpr int kHalf = 55;
  const auto green = [&](int x, int y) {
    return unpack(picture.row(picture.size.height / 2 + y)[picture.size.width / 2 + x]).g;
  };
  glm::vec3 sums(0);
  for (int y = -kHalf; y < kHalf; ++y) {
    for (int x = -kHalf; x < kHalf; ++x) sums += green(x, y) * glm::vec3(1, green(x, y), green(x + lag, y));
  }
  const glm::vec3 means = sums / (4.F * kHalf * kHalf);
  const float variance = means.y - means.x * means.x;
  return {std::sqrt(variance) / means.x, (means.z - means.x * means.x) / variance};
}

TEST(Fines, TheyAreAboutAPixelWideAndHaveASizeInThePicture) {
  const Params flat = lit({{"relief", "0"}});
  const glm::vec2 large = texture_of(photograph(sand_disc(), flat, {1440, 1080}), 2);
  EXPECT_THAT(large.x, testing::AllOf(testing::Gt(0.08), testing::Lt(0.25)));
  EXPECT_LT(large.y, 0.25);
  EXPECT_LT(texture_of(photograph(sand_disc(), flat, {480, 360}), 2).x, 0.7 * large.x);
  EXPECT_GT(texture_of(photograph(sand_disc(), flat, {480, 360}, 18), 2).y, 0.5);
  for (const auto& plain_grains : {std::pair{"fines", "false"}, {"grain_shape", "ball"}})
    EXPECT_GT(texture_of(photograph(sand_disc(), lit({plain_grains}), {1440, 1080}), 2).y, 0.5);
}

TEST(Fines, TheyMoveWithTheirGrain) {
  const Params flat = lit({{"relief", "0"}, {"glints", "0"}});
  Readback sand = sand_disc();
  sand.stats.pour.reset();
  const ColourPicture before = photograph(sand, flat, {1440, 1080});
  for (Particle& grain : sand.particles) grain.start_position = grain.position += glm::vec2(7.F / 1080, 0);
  const ColourPicture after = photograph(sand, flat, {1440, 1080});
  double followed = 0;
  double in_place = 0;
  for (int y = 500; y < 580; ++y) {
    for (int x = 680; x < 760; ++x) {
      followed += std::abs(brightness_of(after.row(y)[x + 7]) - brightness_of(before.row(y)[x]));
      in_place += std::abs(brightness_of(after.row(y)[x]) - brightness_of(before.row(y)[x]));
    }
  }
  EXPECT_LT(followed, 0.05 * in_place);
}

TEST(Fines, TheStampsThatARendererKeepsNeverChangeAPicture) {
  Show show(lit());
  show.play(disc(kCentre, 0.3F), 20);
  const Snapshot moving = show.play(disc(kCentre + glm::vec2(0.3F, 0.1F), 0.2F), 4).edited();
  const std::unique_ptr<Renderer> used = make_cpu_renderer();
  check_property(12, [&] {
    Params look = lit({}, pick(0, 3) == 0 ? "lightbox" : "pour");
    for (const char* name : {"sun_angle", "drawn_size", "shutter"})
      set_within(find_param(name), look, pick(0, 1) * 0.4);
    const Scene scene{moving, 1, look, frame_box(kAspect, {200, 150}, {to_float(pick(1, 2))})};
    ColourPicture again({200, 150});
    used->draw(scene, again);
    ColourPicture first({200, 150});
    std::jthread([&] { make_cpu_renderer()->draw(scene, first); }).join();  // stamps are a thread's
    RC_ASSERT(again.pixels == first.pixels);
  });
}

TEST(Fines, ACutoutHasTheSprayThatThePictureHas) {
  Readback grain = one_grain(0.02F, {0, -1});
  grain.stats.mean_radius = 0.03F;  // too large for a stamp
  const Params look = lit({{"background", "#000"}, {"glints", "0"}});
  const ColourPicture picture = photograph(grain, look);
  ColourPicture cutout(kSize);
  CutoutRenderer().draw({grain.edited(), 1, look, frame_box(kAspect, kSize)}, cutout);
  double shown = 0;
  double kept = 0;
  for (std::size_t k = 0; k < picture.pixels.size(); ++k) {
    shown += linear_colour(picture.pixels[k]).r;
    kept += cutout.pixels[k] >> 24U;
  }
  // Its alpha is that of sand whose red is between 0.3 and 0.7, and is not just its light.
  EXPECT_THAT(255 * shown / kept, testing::AllOf(testing::Gt(0.3), testing::Lt(0.7)));
}

TEST(Crests, ABarHasTwoPlaneFlanksThatMeetSharplyAndItsShadowIsAsLongAsItIsHigh) {
  const auto bar = [](float half_width) {
    Readback sand = Show(lit({{"floor", "false"}}))
                        .play([=](glm::vec2 at) { return std::abs(at.x - kCentre.x) < half_width; }, 40);
    sand.stats.pour.reset();
    for (Particle& grain : sand.particles) grain.lump = 0;
    return photograph(sand, lit({{"sun_angle", "180"}, {"sun_height", "15"}, {"background", "#808080"}}));
  };
  const auto column = [](const ColourPicture& picture, float aside) {
    float light = 0;
    for (int y = 60; y < 240; ++y)
      light += to_linear(unpack(picture.row(y)[round_to_int(200 + 300 * aside)])).g;
    return light;
  };
  const ColourPicture wide = bar(0.09F);
  EXPECT_NEAR(column(wide, -0.025F) / column(wide, -0.06F), 1, 0.1);
  EXPECT_NEAR(column(wide, 0.025F) / column(wide, 0.06F), 1, 0.15);
  EXPECT_GT(column(wide, -0.015F), 2.5F * column(wide, 0.015F));
  // A crest w tan(32°) + 0.007 high shades the wall up to that over tan(15°) from it: 0.23, and 0.12.
  const ColourPicture narrow = bar(0.04F);
  EXPECT_LT(column(wide, 0.18F), 0.5F * column(wide, 0.4F));
  EXPECT_LT(column(narrow, 0.09F), 0.5F * column(narrow, 0.4F));
  EXPECT_GT(column(narrow, 0.2F), 0.9F * column(narrow, 0.4F));
}

TEST(Crests, ADuneHasALitSideAndAShadedOneAndHidesThePictureBehindIt) {
  Readback sand = one_grain(0);
  sand.particles.clear();
  const auto fill = [&](Layer layer, const Shape& shape) {
    for (int k = 0; k < 240 * 90; ++k) {
      const glm::vec2 at = (glm::vec2(k % 240, k / 240) + 0.5F) * (kAspect / 240);
      if (shape(at))
        sand.particles.push_back({sand.particles.size(), at, {}, 0.003F, 1, 0.5F, at, 0.003F, layer});
    }
  };
  fill(Layer::kHeaped, [](glm::vec2 at) { return at.y < 0.2F - 0.6F * std::abs(at.x - kCentre.x); });
  const ColourPicture alone = photograph(sand, lit());
  EXPECT_GT(light_in(alone, {kCentre.x - 0.13F, 0.07F}, 0.02F).g,
            1.8F * light_in(alone, {kCentre.x + 0.13F, 0.07F}, 0.02F).g);

  fill(Layer::kHeld, [](glm::vec2 at) { return at.x < 0.2F; });
  const ColourPicture beside = photograph(sand, lit());
  fill(Layer::kHeld, disc({kCentre.x, 0.08F}, 0.05F));
  const ColourPicture before = photograph(sand, lit());
  EXPECT_NEAR(light_in(before, {kCentre.x, 0.08F}, 0.04F).g / light_in(beside, {kCentre.x, 0.08F}, 0.04F).g,
              1, 0.002);
}

TEST(Sunlight, WhatACutLetsGoIsAtOnceFarDimmerThanThePicture) {
  Show show(lit({{"floor", "false"}}));
  const Shape left = [](glm::vec2 at) { return at.x < kCentre.x; };
  show.play_film(
      [&](int frame) { return frame < 30 ? left : [=](glm::vec2 at) { return !left(at); }; }, 36,
      [](int frame, const Readback& sand) {
        if (frame < 32) return;
        const ColourPicture picture = photograph(sand, lit());
        EXPECT_LT(light_in(picture, {0.3F, 0.4F}, 0.15F).g, 0.3F * light_in(picture, {1.05F, 0.4F}, 0.15F).g)
            << frame;
      });
}

TEST(Colours, TheUsersOwnReplaceThePaletteAndTheBackground) {
  for (const char* lighting : {"flat", "sun", "glow"}) {
    Readback sand = sand_disc();
    sand.stats.pour.reset();
    const ColourPicture picture = photograph(sand, lit({{"lighting", lighting},
                                                        {"colours", "#002080,#2060ff"},
                                                        {"background", "#503018"},
                                                        {"saturation", "1"}}));
    const glm::vec3 middle = light_in(picture, kCentre, 0.2F);
    EXPECT_GT(middle.b, 4 * middle.r) << lighting;
    EXPECT_LT(glm::distance(unpack(picture.row(2)[2]), unpack(0x503018)), 2.F / 255) << lighting;
  }
  const ColourPicture on_white = photograph(sand_disc(), lit({{"lighting", "flat"}, {"background", "#fff"}}));
  EXPECT_LT(light_in(on_white, kCentre, 0.2F).b, 0.6F);
  EXPECT_EQ(lit({{"palette", "ember"}}, "lightbox").colours, ColourList{});
  Look look;
  look.shade_variety = 1;
  look.colours = {0xFF0000, 0x00FF00, 0x0000FF};
  EXPECT_LT(glm::distance(shades_of(look)[kShades / 2], glm::vec3(0, 1, 0)), 0.01);
  look.colours = {0x123456};
  EXPECT_EQ(pack(shades_of(look)[200]), 0xFF123456);
}

TEST(Lighting, NoSettingOrShapeBreaksIt) {
  check_property(40, [] {
    Params params = lit();
    for (const ParamSpec& spec : param_table()) {
      const double fraction = *rc::gen::element(0.0, 0.4, 0.7, 1.0, -1.0);  // -1 keeps the preset's
      if (fraction >= 0) set_within(spec, params, fraction);
    }
    const Size size{pick(2, 150), pick(2, 150)};
    const ColourPicture picture = photograph(pick(0, 5) == 0 ? one_grain(0) : sand_disc(), params, size,
                                             *rc::gen::element(1.F, 3.F, 64.F));
    RC_ASSERT(std::ranges::all_of(picture.pixels, [](std::uint32_t pixel) { return pixel >> 24U == 255; }));
  });
}

/// Brightness from 0 to 1 at each place.
Frame tones(const std::function<float(glm::vec2)>& brightness) {
  auto picture = std::make_shared<GreyPicture>(Size{240, 180});
  for (int y = 0; y < 180; ++y) {
    for (int x = 0; x < 240; ++x)
      picture->row(y)[x] = static_cast<std::uint8_t>(255 * brightness(glm::vec2(x, 180 - y) / 180.F));
  }
  return {0, picture};
}

Params glass(const std::vector<std::pair<const char*, const char*>>& settings = {}) {
  Params params = lit(settings, "lightbox");
  params.particles = 25000;
  return params;
}

TEST(Lightbox, ItIsAsBrightAsThePictureAndSetsOffDullDetail) {
  const Frame frame =
      tones([](glm::vec2 at) { return 0.7F * at.x + (glm::distance(at, kCentre) < 0.05F ? 0.04F : 0); });
  const auto shown = [&](const Params& params) { return photograph(Show(params).hold(frame, 45), params); };
  const ColourPicture picture = shown(glass());
  for (int step = 1; step < 6; ++step) {
    const float x = 0.2F * to_float(step);
    EXPECT_GT(light_in(picture, {x + 0.2F, 0.3F}, 0.06F).g, 1.15F * light_in(picture, {x, 0.3F}, 0.06F).g)
        << x;
  }
  const auto detail = [](const ColourPicture& of) {
    return std::log(light_in(of, kCentre, 0.04F).g / light_in(of, kCentre + glm::vec2(0, 0.1F), 0.04F).g);
  };
  EXPECT_GT(detail(picture), 1.4F * detail(shown(glass({{"local_contrast", "0"}}))));
}

TEST(Lightbox, AFingerLeavesAFurrowBetweenRidgesWhichHealsInItsTime) {
  const Params params = glass({{"mark_time", "3"}, {"auto_threshold", "false"}});
  const Frame grey = tones([](glm::vec2) { return 0.5F; });
  Show show(params);
  const float usual = light_in(photograph(show.hold(grey, 30), params), kCentre, 0.1F).g;
  for (const ToolEvent& event :
       {ToolEvent{Tool::kPlough, {0.2F, 0.5F}, 2}, {Tool::kPlough, {1.1F, 0.5F}, 2}, {}})
    show.use_tool(event);
  const ColourPicture drawn = photograph(show.hold(grey, 12), params);
  EXPECT_GT(light_in(drawn, kCentre, 0.02F).g, 2.5F * usual);
  EXPECT_LT(light_in(drawn, kCentre + glm::vec2(0, 0.048F), 0.01F).g, 0.85F * usual);
  EXPECT_NEAR(light_in(photograph(show.hold(grey, 150), params), kCentre, 0.03F).g / usual, 1, 0.15);
}

TEST(Lightbox, MotionLeavesStreaksAlongItself) {
  // How much the sand differs from column to column and from row to row, after it was pushed sideways.
  const auto streakiness = [](const char* streaks) {
    const Params params = glass({{"streaks", streaks}, {"auto_threshold", "false"}, {"local_contrast", "0"}});
    Show show(params);
    const auto dark_side = [](float x) {
      return tones([x](glm::vec2 at) { return std::abs(at.x - x) < 0.15F ? 0.1F : 0.5F; });
    };
    show.hold(dark_side(0.15F), 100);
    const ColourPicture picture = photograph(show.hold(dark_side(1.18F), 6), params);
    float across = 0;
    float along = 0;
    for (int k = 0; k < 30; ++k) {
      const glm::vec2 at(0.55F + 0.05F * to_float(k % 5), 0.1F + 0.027F * to_float(k));
      const float here = light_in(picture, at, 0.012F).g;
      across += std::abs(light_in(picture, at + glm::vec2(0, 0.03F), 0.012F).g - here);
      along += std::abs(light_in(picture, at + glm::vec2(0.03F, 0), 0.012F).g - here);
    }
    return glm::vec2(along, across);
  };
  const glm::vec2 streaked = streakiness("0.4");
  EXPECT_GT(streaked.y, 1.5F * streaked.x);
  EXPECT_GT(streaked.y, 2 * streakiness("0").y);
}

}  // namespace
}  // namespace sandreel::test
