#include <glm/common.hpp>

#include <algorithm>
#include <set>

#include "draw/rasteriser.hpp"
#include "draw/renderer.hpp"
#include "draw/tiles.hpp"
#include "kit/desktop.hpp"
#include "kit/pictures.hpp"
#include "kit/properties.hpp"
#include "kit/readback.hpp"
#include "opengl/context.hpp"
#include "opengl/objects.hpp"
#include "params/preset.hpp"
#include "platform/headless_gl.hpp"
#include "platform/window.hpp"

namespace sandreel::test {
namespace {

int channel(std::uint32_t pixel, unsigned shift) { return static_cast<int>(pixel >> shift & 255U); }

/// Grains of every size and speed, some of them over the edges.
Readback jumble(int count, float largest) {
  Readback snapshot;
  snapshot.aspect = kAspect;
  snapshot.stage.max.x = kAspect;
  snapshot.stats.mean_radius = largest / 2;
  for (int k = 0; k < count; ++k) {
    const auto chance = [&](int stream) { return hash_unit(k, stream); };
    const glm::vec2 at =
        glm::clamp(glm::vec2(1.5F * chance(0), 1.2F * chance(1)) - 0.1F, {0, 0}, {kAspect, 1});
    const glm::vec2 velocity =
        k % 3 == 0 ? 30.F * glm::vec2(chance(2) - 0.5F, chance(3) - 0.5F) : glm::vec2(0);
    snapshot.particles.push_back({static_cast<std::uint64_t>(k), at, velocity, largest * chance(4),
                                  0.4F + 0.6F * chance(5), chance(6), at, 0, static_cast<Layer>(k % 4),
                                  chance(7), 6 * chance(8)});
  }
  return snapshot;
}

/// Within so many levels, on each instruction set.
void expect_same_pictures(Renderer& gl, const Scene& scene, Size size, int tolerance) {
  ColourPicture by_gl(size);
  gl.draw(scene, by_gl);
  EXPECT_GT(std::set(by_gl.pixels.begin(), by_gl.pixels.end()).size(), 30U);
  on_each_instruction_set([&] {
    ColourPicture by_cpu(size);
    make_cpu_renderer()->draw(scene, by_cpu);
    int worst = 0;
    for (std::size_t k = 0; k < by_cpu.pixels.size(); ++k) {
      for (const unsigned shift : {0, 8, 16}) {
        worst = std::max(worst, std::abs(channel(by_cpu.pixels[k], shift) - channel(by_gl.pixels[k], shift)));
      }
    }
    EXPECT_LE(worst, tolerance) << size.width;
  });
}

TEST(Renderers, OpenGlAndEachInstructionSetDrawTheSamePicture) {
  const Screen screen;
  const Display display;
  const Window window(display, "test", {16, 16}, Window::Style::kHidden);
  const std::unique_ptr<Renderer> gl = make_gl_renderer();
  for (const auto& [size, largest] : {std::pair{Size{400, 300}, 0.012F},
                                      {Size{203, 261}, 0.06F},
                                      {Size{300, 400}, 0.012F},
                                      {Size{14, 10}, 0.05F}}) {
    Look look;
    look.relief = largest > 0.02F ? 1 : 0.5F;
    look.dark_on_light = size.height == 261;
    Snapshot snapshot = jumble(1500, largest).edited();
    snapshot.boids = size.width < size.height;
    expect_same_pictures(*gl, {snapshot, 0.9F, look, frame_box(kAspect, size)}, size, 4);
  }
}

TEST(Renderers, TheyAgreeOnEveryLightAndOpenGlNeedsNoDisplay) {
  ignore_leaks();
  const std::unique_ptr<HeadlessGl> context = open_headless_gl(GlKind::kSoftware);
  ASSERT_NE(context, nullptr);
  const std::unique_ptr<Renderer> gl = make_gl_renderer();
  for (const char* name : {"pour", "pour-marbles", "lightbox", "starlings", "embers"}) {
    SCOPED_TRACE(name);
    const Params params = load_preset(name);
    Readback particles = jumble(900, 0.02F);
    particles.boids = params.simulation == SimulationKind::kBoids;
    particles.strokes = {{{0.2F, 0.2F}, {1, 0.7F}, 0x40FF80, 3}};
    particles.trails.assign(50, {{{0.5F, 0.4F}, {0.52F, 0.38F}, {0.55F, 0.37F}}});
    const Snapshot snapshot = particles.edited();
    for (const auto& [size, zoom] : {std::pair{Size{301, 250}, 1.F}, {Size{200, 150}, 12.F}})
      expect_same_pictures(*gl, {snapshot, 0.9F, params, frame_box(kAspect, size, {zoom})}, size, 4);
  }
}

#ifndef NDEBUG
TEST(Renderers, AnOpenGlErrorStopsABuildWithAssertions) {
  const Screen screen;
  EXPECT_DEATH(
      {
        const Display display;
        const Window window(display, "test", {16, 16}, Window::Style::kHidden);
        glBindTexture(GL_TEXTURE_2D, 12345);
      },
      "OpenGL error: .*glBindTexture");
}
#endif

TEST(Renderers, AnAntialiasedDiscKeepsItsAreaAndCentreBetweenPixels) {
  for (const float x : {20.F, 20.25F, 20.5F, 20.8F}) {
    Batch batch;
    batch.size = {40, 40};
    batch.flat = {{glm::vec3(1), 1, {}, 3, {x, 20}, {}, {}, 1, kDiscShape}};
    ColourPicture picture(batch.size);
    Rasteriser().draw(batch, picture);
    double area = 0;
    double moment = 0;
    for (int k = 0; k < 1600; ++k) {
      area += channel(picture.pixels[k], 8) / 255.0;
      moment += channel(picture.pixels[k], 8) / 255.0 * (k % 40 + 0.5);
    }
    EXPECT_NEAR(area, 3.14159 * 9, 0.6);
    EXPECT_NEAR(moment / area, x, 0.02);
  }
}

/// The light in a part of a picture, in white pixels.
double light_in(const Readback& snapshot, Look look, glm::ivec2 min, glm::ivec2 max) {
  look.background = {0};
  ColourPicture picture({400, 300});
  make_cpu_renderer()->draw({snapshot.edited(), 1, look, Framing{picture.size}}, picture);
  double total = 0;
  for (int y = min.y; y < max.y; ++y) {
    for (int x = min.x; x < max.x; ++x) total += channel(picture.row(y)[x], 8) / 255.0;
  }
  return total;
}

TEST(Boids, ADartPointsTheWayItFliesAndItsTrailLiesWhereItHasBeen) {
  Readback snapshot = jumble(0, 0);
  snapshot.boids = true;
  snapshot.particles.push_back({1, {0.5F, 0.5F}, {0, 0.2F}, 0.04F, 1, 0.5F, {0.5F, 0.5F}, 0.04F});
  Look look;
  look.drawn_size = 1;
  const auto width_at = [&](int row) { return light_in(snapshot, look, {130, row}, {170, row + 1}); };
  EXPECT_GT(width_at(130), 0.5);
  EXPECT_GT(width_at(162), 4 * width_at(130));
  EXPECT_EQ(light_in(snapshot, look, {165, 0}, {400, 300}), 0);

  snapshot.trails = {{{{0.5F, 0.4F}, {0.6F, 0.3F}, {0.8F, 0.3F}}}};
  EXPECT_GT(light_in(snapshot, look, {200, 205}, {240, 215}), 20);
  look.boid_shape = BoidShape::kDot;
  EXPECT_EQ(width_at(130), 0);
}

TEST(Boids, TheOverlayShowsACellsCountAndWay) {
  Readback snapshot = jumble(0, 0);
  snapshot.overlay = {{4, 3}, {{{0.5F, 0.5F}, {}, 0}}};
  const auto corner_for = [&](int boids) {
    snapshot.overlay.cells[0].boids = boids;
    return light_in(snapshot, {}, {100, 100}, {150, 145});
  };
  EXPECT_EQ(corner_for(0), 0);
  EXPECT_GT(corner_for(8), 2.5 * corner_for(1));
  EXPECT_NEAR(corner_for(11), 2 * corner_for(1), 3);
  EXPECT_EQ(light_in(snapshot, {}, {100, 150}, {200, 200}), 0);
  snapshot.overlay.cells[0].direction = {1, 0};
  EXPECT_GT(light_in(snapshot, {}, {130, 150}, {160, 200}),
            2 * light_in(snapshot, {}, {165, 150}, {200, 200}) + 10);
}

TEST(Tiles, EachListsTheSpritesThatTouchItFromBackToFront) {
  check_property(20, [] {
    Batch batch;
    batch.size = {pick(1, 300), pick(1, 200)};
    batch.lit.resize(pick(0, 4));
    std::vector<std::pair<int, const Sprite*>> all;
    for (SpriteGroup& group : batch.lit) {
      group.sprites.assign(pick(0, 60), Sprite{});
      for (Sprite& sprite : group.sprites) {
        sprite.head = {pick(-40, 340), pick(-40, 240)};
        sprite.radius = to_float(pick(1, 300)) / 10;
        group.depths.push_back(static_cast<std::uint16_t>(pick(0, 3) * (SpriteGroup::kDepths - 1) / 3));
        all.emplace_back(group.depths.back(), &sprite);
      }
    }
    std::ranges::stable_sort(all, {}, &std::pair<int, const Sprite*>::first);
    Tiles tiles;
    tiles.sort(batch, {pick(7, 100), pick(7, 100)});
    int pixels = 0;
    for (int tile = 0; tile < tiles.count(); ++tile) {
      const PixelBox box = tiles.pixels_of(tile);
      pixels += (box.end.x - box.first.x) * (box.end.y - box.first.y);
      std::vector<const Sprite*> expected;
      for (const auto& [depth, sprite] : all) {
        if (!box_of(*sprite, box).empty()) expected.push_back(sprite);
      }
      std::vector<const Sprite*> listed;
      tiles.list(tile, listed);
      RC_ASSERT(listed == expected);
    }
    RC_ASSERT(pixels == batch.size.width * batch.size.height);
  });
}

}  // namespace
}  // namespace sandreel::test
