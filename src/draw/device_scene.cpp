#include "draw/device_scene.hpp"

#include <algorithm>
#include <limits>
#include <string_view>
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
  compute_.clear("light_sums", 2 * sizeof(glm::vec4) + bytes + bytes / (kCellBlock * kCellBlock) +
                                   bytes / (kColourBlock * kColourBlock));
  compute_.reserve("pyramid_source", bytes);
  if (style.glowing != 0 && style.tones == 0) return;
  compute_.run("scene/find_held_area", room);
  compute_.run("scene/splat", room);
  compute_.run("scene/find_covers", cells_of(grid));
  if (style.sunlit == 0 && style.fines == 0 && style.tones == 0)
    return compute_.exchange("pyramid_source", "covers");
  const Relief relief(style);
  GpuPyramid pyramid(compute_, grid, relief.wide_level + 1);
  compute_.exchange("pyramid_source", "covers");
  pyramid.blurred(relief.soft_level);
  compute_.exchange("pyramid_sum", "blurs");
  if (style.sunlit == 0) return compute_.run("scene/spread_covers", cells_of(grid));
  pyramid.blurred(relief.wide_level);
  compute_.exchange("pyramid_sum", "wides");
  map_surfaces(grid);
}

void DeviceScene::map_surfaces(Size grid) {
  const auto find_blurred = [&](std::string_view kernel, int blurs, std::string_view result) {
    compute_.reserve("pyramid_source", grid.area() * sizeof(glm::vec4));
    compute_.run(kernel, cells_of(grid));
    for (int blur = 1; blur <= blurs; ++blur) {
      const GpuPyramid one_level(compute_, grid, 1);
      compute_.exchange("pyramid", blur < blurs ? "pyramid_source" : result);
    }
  };
  compute_.reserve("columns", (grid.area() + grid.width) * sizeof(float));
  compute_.reserve("range", grid.width * sizeof(float));
  compute_.reserve("surfaces", 2 * grid.area() * sizeof(Surface));
  compute_.run("scene/scan_columns", grid.width);
  compute_.run("scene/find_range", grid.width);
  compute_.reserve("depths", grid.area() * sizeof(glm::vec4));
  compute_.run("scene/find_depths", cells_of(grid));
  find_blurred("scene/wander", 2, "depths");
  find_blurred("scene/find_horizons", 1, "horizons");
  compute_.run("scene/map_surfaces", cells_of(grid));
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
    const int each =
        trails ? kTrailPieces : 1 + (shadows || style.fines != 0 ? 1 : 0) + (style.glints > 0 ? 1 : 0);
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
