#include "draw/device_scene.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "draw/light_map.hpp"
#include "opengl/pyramid.hpp"

namespace sandreel {
namespace {

#include "shaders/rules/snapshot.glsl"

constexpr int kParticlesInPart = 32768;
constexpr float kLargestOverMean = 2.2F;  // of the grains' radii, in the picture or in the heap

/// GLSL rounds its size up.
struct alignas(16) StyleBlock : Style {};

}  // namespace

void DeviceScene::survey(const Style& style, Size grid, int room) {
  const std::size_t bytes = grid.area() * sizeof(glm::vec4);
  compute_.clear("light_sums", 2 * sizeof(glm::vec4) + bytes + bytes / (kCellBlock * kCellBlock));
  compute_.reserve("pyramid_source", bytes);
  if (style.glowing != 0) return;
  compute_.run("scene/splat", room);
  compute_.run("scene/find_covers", cells_of(grid));
  if (style.sunlit != 0) {
    const Relief relief(style);
    std::vector<glm::vec4> weights(relief.weights.size());
    for (int level = 0; level < count_of(weights); ++level)
      weights[level] = {glm::vec2(relief.weights[level]),
                        glm::vec2(level == relief.lump_level ? relief.lump_weight : 0)};
    GpuPyramid pyramid(compute_, grid, count_of(weights));
    pyramid.blurred(relief.shadow_level);
    compute_.exchange("pyramid_sum", "blurs");
    pyramid.blurred(count_of(weights) - 1);
    compute_.exchange("pyramid_sum", "wides");
    pyramid.sum(weights);
    compute_.reserve("light_maps", bytes);
    compute_.run("scene/cast_shadows", cells_of(grid));
  }
  compute_.exchange("pyramid_source", "covers");
}

void DeviceScene::paint_backdrop(const Style& style, Size grid) {
  const Size blocks{grid.width / kCellBlock, grid.height / kCellBlock};
  compute_.reserve("pyramid_source", blocks.area() * sizeof(glm::vec4));
  compute_.run("scene/gather_bloom", cells_of(blocks));
  std::vector<glm::vec4> weights;
  for (const float weight : bloom_weights(style.bloom)) weights.emplace_back(weight);
  GpuPyramid(compute_, blocks, count_of(weights)).sum(weights);
  compute_.reserve("backdrop", grid.area() * sizeof(glm::vec4));
  compute_.run("scene/paint_backdrop", cells_of(grid));
  compute_.exchange("pyramid_source", "covers");  // so that the larger is the source next time
}

void DeviceScene::each_part(const Batch& batch, const DeviceParticles& particles,
                            const std::function<void()>& draw) {
  StyleBlock style{batch.style};
  const bool shadows = kLargestOverMean * style.mean_radius > style.least_shadowed;
  if (!shadows) style.least_shadowed = std::numeric_limits<float>::max();  // there is no place for one

  particles.buffer->begin_reading();
  compute_.borrow("snapshot", particles.buffer->name());
  compute_.upload("style", bytes_of(style));
  compute_.set({{"stride", kStoredSize + (particles.trails ? kTrailSize : 0)},
                {"light_grid", to_vector(batch.backdrop.size)}});
  if (style.lit != 0) survey(style, batch.backdrop.size, particles.room);
  for (const bool trails : {true, false}) {
    if (trails && !particles.trails) continue;
    const int each = trails ? kTrailPieces : 1 + (shadows ? 1 : 0) + (style.glints > 0 ? 1 : 0);
    compute_.reserve("sprites", kFirstSprite + sizeof(Sprite) * each * kParticlesInPart);
    for (int first = 0; first < particles.room; first += kParticlesInPart) {
      compute_.run("scene/sprites", std::min(kParticlesInPart, particles.room - first),
                   {{"first_particle", first}, {"sprites_each", each}, {"of_trails", trails}});
      const GLuint sprites =
          compute_.ready_for("sprites", GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
      glBindBuffer(GL_ARRAY_BUFFER, sprites);
      glBindBuffer(GL_DRAW_INDIRECT_BUFFER, sprites);
      draw();
    }
  }
  if (style.lit != 0) paint_backdrop(style, batch.backdrop.size);
  particles.buffer->end_reading();
}

}  // namespace sandreel
