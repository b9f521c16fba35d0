#include "draw/device_scene.hpp"

#include <algorithm>
#include <cassert>

#include "draw/lit_sprites.hpp"
#include "opengl/pyramid.hpp"

namespace sandreel {
namespace {

#include "shaders/rules/snapshot.glsl"

constexpr int kParticlesInPart = 32768;
constexpr float kLargestOverMean = 2.2F;  // of the grains' radii, in the picture or in the heap

struct StyleBlock {
  std::array<glm::vec4, kShades> shades;
  Style style;
  std::array<float, 4> padding;  ///< GLSL rounds its size up.
};

}  // namespace

void DeviceScene::survey(const Scene& scene, const Style& style, int room) {
  const Size grid = light_grid(scene.snapshot);
  const std::size_t bytes = grid.area() * sizeof(glm::vec4);
  compute_.set({{"light_grid", to_vector(grid)}});
  compute_.clear("light_sums", 2 * sizeof(glm::vec4) + bytes + bytes / (kCellBlock * kCellBlock));
  compute_.reserve("pyramid_source", bytes);
  if (scene.look.lighting == Lighting::kGlow) return;
  compute_.run("scene/splat", room);
  compute_.run("scene/find_covers", cells_of(grid));
  if (scene.look.lighting == Lighting::kSun) {
    const Relief relief(style, scene.look.relief);
    std::vector<glm::vec4> weights;
    for (const float weight : relief.weights)
      weights.emplace_back(glm::vec2(weight),
                           glm::vec2(count_of(weights) == relief.lump_level ? relief.lump_weight : 0));
    GpuPyramid pyramid(compute_, grid, count_of(weights));
    pyramid.blurred(relief.shadow_level);
    compute_.swap("pyramid_sum", "blurs");
    pyramid.blurred(count_of(weights) - 1);
    compute_.swap("pyramid_sum", "wides");
    pyramid.sum(weights);
    compute_.reserve("light_maps", bytes);
    compute_.run("scene/cast_shadows", cells_of(grid));
  }
  compute_.swap("pyramid_source", "covers");
}

void DeviceScene::paint_backdrop(const Scene& scene) {
  const Size grid = light_grid(scene.snapshot);
  const Size blocks{grid.width / kCellBlock, grid.height / kCellBlock};
  compute_.reserve("pyramid_source", blocks.area() * sizeof(glm::vec4));
  compute_.run("scene/gather_bloom", cells_of(blocks));
  std::vector<glm::vec4> weights;
  for (const float weight : bloom_weights(scene.look.bloom)) weights.emplace_back(weight);
  GpuPyramid(compute_, blocks, count_of(weights)).sum(weights);
  compute_.reserve("backdrop", grid.area() * sizeof(glm::vec4));
  compute_.run("scene/paint_backdrop", cells_of(grid));
  compute_.swap("pyramid_source", "covers");  // so that the larger is the source next time
}

void DeviceScene::each_part(const Scene& scene, const std::function<void()>& draw) {
  const DeviceParticles& particles = *scene.snapshot.handle->on_device();
  const bool lit = scene.look.lighting != Lighting::kFlat;
  const Shades shades = drawn_shades(scene.look);
  StyleBlock block{{}, style_of(scene, shades, particles.colours), {}};
  std::ranges::transform(shades, block.shades.begin(), [](glm::vec3 shade) { return glm::vec4(shade, 0); });
  const Style& style = block.style;
  const bool shadows = lit && kLargestOverMean * style.mean_radius > style.least_shadowed;

  particles.buffer->begin_reading();
  compute_.borrow("snapshot", particles.buffer->name());
  compute_.upload("style", bytes_of(block));
  compute_.set({{"stride", kStoredSize + (particles.trails ? kTrailSize : 0)},
                {"progress", scene.progress},
                {"with_shadows", shadows},
                {"blooming", scene.look.bloom > 0 && scene.look.lighting != Lighting::kLightbox}});
  if (lit) survey(scene, style, particles.room);
  for (const bool trails : {true, false}) {
    if (trails && !particles.trails) continue;
    const int each = trails ? count_of(Trail{}) : 1 + (shadows ? 1 : 0) + (lit && style.glints > 0 ? 1 : 0);
    compute_.reserve("sprites", kFirstSprite + sizeof(LitSprite) * each * kParticlesInPart);
    for (int first = 0; first < particles.room; first += kParticlesInPart) {
      compute_.run(lit ? "scene/lit_sprites" : "scene/flat_sprites",
                   std::min(kParticlesInPart, particles.room - first),
                   {{"first_particle", first}, {"sprites_each", each}, {"of_trails", trails}});
      const GLuint sprites =
          compute_.ready_for("sprites", GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
      glBindBuffer(GL_ARRAY_BUFFER, sprites);
      glBindBuffer(GL_DRAW_INDIRECT_BUFFER, sprites);
      draw();
    }
  }
  if (lit) paint_backdrop(scene);
  particles.buffer->end_reading();
}

}  // namespace sandreel
