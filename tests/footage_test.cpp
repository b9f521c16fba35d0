#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "draw/renderer.hpp"
#include "engine/tone_detector.hpp"
#include "field/exposure.hpp"
#include "kit/media.hpp"
#include "kit/properties.hpp"
#include "kit/show.hpp"
#include "media/listener.hpp"
#include "media/video.hpp"
#include "params/colours.hpp"
#include "ui/preset_picker.hpp"

namespace sandreel::test {
namespace {

using Tone = std::function<float(glm::vec2)>;

GreyPicture picture_of(const Tone& tone) {
  GreyPicture picture({240, 180});
  for (int y = 0; y < 180; ++y) {
    for (int x = 0; x < 240; ++x)
      picture.row(y)[x] = static_cast<std::uint8_t>(255 * tone(glm::vec2(x + 0.5, 179.5 - y) / 180.F));
  }
  return picture;
}

Tone two_tones(float dark, float light) {
  return [=](glm::vec2 at) { return at.x < 0.5F ? dark : light; };
}

Readback settled(const Params& params, const Frame& frame) { return Show(params).hold(frame, 40); }

TEST(Exposure, FindsADimSubjectThatAFixedThresholdLoses) {
  const Frame dim{0, std::make_shared<GreyPicture>(picture_of(two_tones(0.1F, 0.3F)))};
  Params params = with_particles(2000);
  EXPECT_NEAR(count_of(settled(params, dim).particles), 2000 * (1 - 0.5 / kAspect), 20);
  set_param(params, "threshold", "0.5");
  EXPECT_TRUE(settled(params, dim).particles.empty());
}

TEST(Exposure, IsSteadyUnderFlickerAndJumpsAtACut) {
  Exposure exposure;
  const auto threshold = [&](int frame, float dark, float light) {
    return exposure.observe(picture_of(two_tones(dark, light)), frame / 30.0).value().threshold;
  };
  float last = threshold(0, 0.2F, 0.5F);
  for (int frame = 1; frame < 60; ++frame) {
    const float flicker = frame % 2 == 0 ? 0.02F : -0.02F;
    const float now = threshold(frame, 0.2F + flicker, 0.5F + flicker);
    EXPECT_NEAR(now, std::exchange(last, now), 0.002);
  }
  EXPECT_NEAR(last, 0.35, 0.01);
  EXPECT_NEAR(threshold(60, 0.55F, 0.9F), 0.725, 0.01);
}

TEST(Exposure, LeavesASilhouetteFilmAloneThroughAFade) {
  Exposure exposure;
  for (int frame = 0; frame < 90; ++frame) {
    const float light = std::min(1.F, to_float(90 - frame) / 45);
    EXPECT_FALSE(exposure.observe(picture_of(two_tones(0, light)), frame / 30.0)) << frame;
  }
}

/// The means of blocks of 20x20 pixels, which is about four spacings of the dots below.
template <typename Pixel, typename Level>
std::vector<double> blocks(const Picture<Pixel>& picture, Level level) {
  std::vector<double> means(picture.size.area() / 400);
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x)
      means[y / 20 * (picture.size.width / 20) + x / 20] += level(picture.row(y)[x]) / 400.0;
  }
  return means;
}

double correlation(const std::vector<double>& first, const std::vector<double>& second) {
  const auto covariance = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) -
           std::reduce(a.begin(), a.end()) * std::reduce(b.begin(), b.end()) / static_cast<double>(a.size());
  };
  return covariance(first, second) / std::sqrt(covariance(first, first) * covariance(second, second));
}

TEST(Stipple, DensityFollowsToneWithEvenSpacing) {
  const Tone waves = [](glm::vec2 at) { return 0.5F + 0.4F * std::sin(9 * at.x) * std::cos(7 * at.y); };
  const Params params = with_particles(4000, "stipple");
  const GreyPicture source = picture_of(waves);
  const Readback dots = settled(params, {0, std::make_shared<GreyPicture>(source)});

  ColourPicture drawn(source.size);
  make_cpu_renderer()->draw({dots, 1, params, Framing{source.size}}, drawn);
  EXPECT_GT(correlation(blocks(source, [](int level) { return level; }), blocks(drawn, brightness_of)), 0.97);

  // Where dots are too sparse to touch, random ones would have their nearest at half the spacing.
  std::vector<float> gaps;
  for (const Particle& dot : dots.particles) {
    const float density = (waves(dot.position) - 0.1F) / 0.8F;
    if (density < 0.15F || density > 0.4F) continue;
    float nearest = 1;
    for (const Particle& other : dots.particles) {
      if (other.id != dot.id) nearest = std::min(nearest, glm::distance(dot.position, other.position));
    }
    gaps.push_back(nearest * std::sqrt(4000 * density / kAspect));
  }
  EXPECT_GT(std::reduce(gaps.begin(), gaps.end()) / to_float(gaps.size()), 0.75F);
}

/// Of a head in front of a lit wall.
float portrait(glm::vec2 at) {
  const auto within = [at](glm::vec2 centre, glm::vec2 radii) {
    return glm::length((at - centre) / radii) < 1;
  };
  if (within({0.56F, 0.66F}, {0.06F, 0.04F}) || within({0.78F, 0.66F}, {0.06F, 0.04F})) return 0.1F;
  if (within({0.67F, 0.6F}, {0.26F, 0.32F})) return 0.85F - 1.2F * std::abs(at.x - 0.6F);
  return 0.1F + 0.4F * at.x * at.y;
}

Frame grey_frame(const Tone& tone, double time = 0) {
  return {time, std::make_shared<GreyPicture>(picture_of(tone))};
}

TEST(Tones, EveryLookOfThePickerDrawsAPortraitInPositive) {
  const Frame frame = grey_frame(portrait);
  constexpr int kAboveDunes = 7 * 12;  // blocks
  std::vector<double> wanted = blocks(*frame.picture, [](int level) { return level; });
  wanted.resize(kAboveDunes);
  for (const ListedPreset& preset : listed_presets().first(kFeaturedPresets)) {
    const Params params = with_particles(5000, preset.name);
    if (params.colouring == Colouring::kPicture) continue;
    const Readback sand = Show(params).hold(frame, 75);
    ColourPicture drawn(frame.picture->size);
    make_cpu_renderer()->draw({sand, 1, params, Framing{drawn.size}}, drawn);
    std::vector<double> shown = blocks(drawn, brightness_of);
    shown.resize(kAboveDunes);
    // The colours of a flock and of lab differ in brightness too. Only a wind can lay out tones.
    const bool tinted = sand.boids || params.colouring == Colouring::kPressure;
    EXPECT_EQ(sand.tones, params.wind) << preset.name;
    EXPECT_GT(correlation(wanted, shown), tinted ? 0.8 : 0.94) << preset.name;
  }
}

TEST(Tones, AStillPourComesToRestAndAFixedThresholdIsUsed) {
  Params params = with_particles(3000, "pour");
  Show show(params);
  show.hold(grey_frame(portrait), 240);
  EXPECT_TRUE(show.at_rest());
  set_param(params, "threshold", "0.5");
  show.set(params);
  EXPECT_FALSE(show.hold(grey_frame(portrait), 1).tones);
}

TEST(Tones, TheChoiceOutlastsAGreySceneAndATitleAndDoesNotFlicker) {
  ToneDetector detector;
  double time = 0;
  // Returns how often it changed.
  const auto play = [&](Frame frame, int frames) {
    int changes = 0;
    for (int k = 0; k < frames; ++k) {
      const bool before = detector.sees_tones();
      frame.time = time += 1.0 / 30;
      detector.observe(frame);
      changes += detector.sees_tones() != before ? 1 : 0;
    }
    return changes;
  };
  const Frame title = frame_of(disc({0.6F, 0.5F}, 0.3F));
  const Frame grey = grey_frame(portrait);
  Frame coloured = grey;
  auto orange = std::make_shared<ColourPicture>(Size{120, 90});
  std::ranges::fill(orange->pixels, 0xFFC08040);
  coloured.colour = orange;

  EXPECT_EQ(play(title, 90) + play(grey_frame(two_tones(0, 0.2F)), 60) + play(grey, 120), 0);
  EXPECT_EQ(play(coloured, 1), 1);
  for (int cuts = 0; cuts < 20; ++cuts) EXPECT_EQ(play(title, 10) + play(grey, 10), 0);
  EXPECT_EQ(play(title, 200) + play(frame_of(plain(false)), 300), 0);
  EXPECT_EQ(play(title, 100), 1);
  EXPECT_EQ(play(grey, 300), 1);
}

TEST(Tones, ASilhouetteIsDrawnAsByItsOwnRendition) {
  const auto positions = [](Rendition rendition) {
    Params params = with_particles(1500, "pour");
    params.rendition = rendition;
    Show show(params);
    show.play(disc({0.6F, 0.5F}, 0.3F), 30);
    return positions_of(show.hold(grey_frame(portrait), 10));
  };
  EXPECT_EQ(positions(Rendition::kAuto), positions(Rendition::kSilhouette));
}

TEST(Tones, APersonBeforeAScreenHasThemAndATransparentShapeHasNone) {
  const Shape head = disc({0.67F, 0.6F}, 0.25F);
  Frame frame = grey_frame(portrait);
  auto colour = std::make_shared<ColourPicture>(Size{120, 90});
  each_cell(colour->size, [&](int x, int y) {
    const glm::vec2 at = glm::vec2(x + 0.5, 89.5 - y) / 90.F;
    colour->row(y)[x] = head(at) ? pack(portrait(at) * glm::vec3(1, 0.8F, 0.7F)) : 0xFF10C030;
  });
  frame.colour = colour;
  const Readback keyed = settled(with_particles(3000, "embers"), frame);
  EXPECT_TRUE(keyed.tones);
  EXPECT_GT(fraction_in(keyed, disc({0.67F, 0.6F}, 0.27F)), 0.99);
  frame.shape = frame_of(head).picture;
  EXPECT_FALSE(settled(with_particles(3000, "embers"), frame).tones);
}

TEST(Tones, WhatIsTransparentIsNoPartOfAnyTarget) {
  check_property(40, [] {
    const glm::vec2 centre(0.01F * to_float(pick(30, 100)), 0.5F);
    Params params;
    params.rendition = static_cast<Rendition>(pick(0, 3));
    params.invert = pick(0, 1) == 1;
    params.tone_floor = 0.1F * to_float(pick(0, 10));
    params.local_contrast = 0.5F * to_float(pick(0, 4));
    const Shape opaque = disc(centre, 0.25F);
    const float light = 0.5F * to_float(pick(0, 2));
    Frame frame = grey_frame([&](glm::vec2 at) { return opaque(at) ? light * portrait(at) : 0; });
    frame.shape = frame_of(opaque).picture;
    constexpr Size kGrid{80, 60};
    TargetCache targets;
    for (const Target& target :
         {*targets.target_for(frame, params, kGrid), targets.rough_target_for(frame, params, kGrid)}) {
      each_cell(kGrid, [&](int x, int y) {
        const float outside = glm::distance((glm::vec2(x, y) + 0.5F) / 60.F, centre) - 0.25F;
        if (outside > 0.03F) RC_ASSERT(target.cover.row(y)[x] == 0 && target.distance.row(y)[x] > 0);
        if (outside < -0.03F) RC_ASSERT(target.cover.row(y)[x] > 0.2F);
      });
    }
  });
}

TEST(Colouring, AGrainTakesOneColourFromWhereItLies) {
  auto colours = std::make_shared<ColourPicture>(Size{2, 2});
  colours->pixels = {0xFFFF0000, 0xFF00FF00, 0xFF0000FF, 0xFFFFFF00};
  Frame frame = frame_of(plain(true));
  frame.colour = colours;
  const Readback beads = settled(with_particles(1000, "colour"), frame);
  ASSERT_EQ(beads.particles.size(), 1000U);
  for (const Particle& bead : beads.particles) {
    const glm::vec2 at = bead.position;
    ASSERT_EQ(bead.colour | 0xFF000000, colours->row(at.y > 0.5F ? 0 : 1)[at.x < kAspect / 2 ? 0 : 1]);
  }
}

TEST(Colouring, PressureRisesWithDepthAndBirthplaceTravelsWithTheGrain) {
  Params params = with_particles(800, "classic");
  params.colouring = Colouring::kPressure;
  params.gravity = 20;
  const Readback heap = Show(params).play(plain(true), 120);
  const auto tone_between = [&](float low, float high) {
    const auto inside = [=](glm::vec2 at) { return at.y > low && at.y < high; };
    return mean_of(heap, [&](const Particle& grain) { return inside(grain.position) ? grain.tone : 0; }) /
           fraction_in(heap, inside);
  };
  EXPECT_GT(tone_between(0.02F, 0.1F), 1.5 * tone_between(0.27F, 0.4F));

  Show show(with_particles(1000, "strata"));
  std::map<std::uint64_t, float> tones;
  for (const Particle& grain : show.play(plain(true), 5).particles) tones[grain.id] = grain.tone;
  for (const Particle& grain : show.play(disc({1, 0.3F}, 0.2F), 20).particles)
    ASSERT_EQ(grain.tone, tones.at(grain.id));
}

TEST(Beat, EachOnsetShakesTheSandAndNothingElseDoes) {
  const Folder folder;
  const Clip clip(folder / "clip.mp4", 3);
  Params params = with_particles(2000);
  params.beat = 1;
  Show show(params);
  Listener listener(open_video(open_media(clip.path)).sound());
  show.source().sounds = [&](double from, double to) { return listener.levels(from, to); };
  const Shape shape = disc({0.6F, 0.5F}, 0.3F);
  EXPECT_GT(fraction_in(show.play(shape, 42), shape), 0.98);
  EXPECT_LT(fraction_in(show.play(shape, 7), shape), 0.95) << "just after the beep at 1.5 s";
  EXPECT_GT(fraction_in(show.play(shape, 22), shape), 0.98);
}

TEST(Tools, EachToolMovesTheParticlesAndThePictureHeals) {
  const Shape shape = disc({0.5F, 0.5F}, 0.35F);
  for (const char* preset : {"sand", "boids"}) {
    SCOPED_TRACE(preset);
    Show show(with_particles(3000, preset));
    const auto fraction_with = [&](const ToolEvent& event, int frames, const Shape& where) {
      show.use_tool(event);
      return fraction_in(show.play(shape, frames), where);
    };
    const Shape middle = disc({0.5F, 0.5F}, 0.04F);
    const double even = fraction_with({}, 30, middle);
    EXPECT_LT(fraction_with({Tool::kPlough, {0.5F, 0.5F}}, 10, middle), even / 3);
    EXPECT_GT(fraction_with({Tool::kAttract, {1.1F, 0.5F}}, 25, disc({1.1F, 0.5F}, 0.2F)), 0.04);
    EXPECT_GT(fraction_with({}, 50, shape), 0.93);
    EXPECT_LT(fraction_with({Tool::kBlast, {0.5F, 0.5F}}, 3, disc({0.5F, 0.5F}, 0.1F)), 0.04);
    EXPECT_GT(fraction_with({}, 60, middle), even / 2);
    EXPECT_GT(fraction_with({}, 1, shape), 0.93);
  }
}

TEST(Tools, EveryEventBetweenTwoStepsTakesEffect) {
  Show show(with_particles(6000));
  const Readback before = show.play(plain(true), 20);
  for (const ToolEvent& event : {ToolEvent{Tool::kBlast, {0.3F, 0.7F}},
                                 {Tool::kBlast, {1, 0.7F}},
                                 {Tool::kPlough, {0.2F, 0.2F}},
                                 {Tool::kPlough, {0.6F, 0.2F}},
                                 {Tool::kPlough, {1.1F, 0.2F}},
                                 {}})
    show.use_tool(event);
  const Readback after = show.play(plain(true), 6);
  const auto ids_near = [](Readback all, glm::vec2 place) {
    std::erase_if(all.particles,
                  [=](const Particle& grain) { return glm::distance(grain.position, place) > 0.03F; });
    return ids_of(all);
  };
  for (const glm::vec2 place : {glm::vec2(0.3F, 0.7F), {1, 0.7F}, {0.3F, 0.2F}, {1, 0.2F}}) {
    const std::set<std::uint64_t> there = ids_near(before, place);
    EXPECT_LT(std::ranges::count_if(ids_near(after, place), [&](auto id) { return there.contains(id); }),
              count_of(there) / 4)
        << place.x << ", " << place.y;
  }
  EXPECT_FALSE(show.play(plain(true), 30).stats.tools_active);
}

TEST(Views, MeasureAndMarkTheWorkingsAndLeaveTheParticlesAlone) {
  Show show(with_particles(3000));
  const Readback plain = show.play(disc({0.6F, 0.5F}, 0.3F), 40);
  EXPECT_TRUE(plain.strokes.empty());
  const Readback measured = show.view({.reference = Reference::kMask, .metrics = true});
  EXPECT_GT(measured.metrics.value().match, 0.9F);
  EXPECT_LT(measured.metrics.value().kinetic_energy, 1e-3F);
  EXPECT_NE(measured.reference, nullptr);
  EXPECT_EQ(ids_of(measured), ids_of(plain));
  const Readback contoured = show.view({.contours = true});
  EXPECT_GT(std::ranges::count_if(contoured.strokes,
                                  [](const Stroke& stroke) {
                                    return std::abs(glm::distance(stroke.from, {0.6F, 0.5F}) - 0.3F) < 0.004F;
                                  }),
            30);
  show.play(disc({0.9F, 0.5F}, 0.3F), 1);
  EXPECT_GT(show.view({.metrics = true}).metrics.value().kinetic_energy, 0.1F);
  for (const Views& views : {Views{.wind = true}, Views{.grid = true}, Views{.force_chains = true}})
    EXPECT_GT(show.view(views).strokes.size(), 20U);
}

}  // namespace
}  // namespace sandreel::test
