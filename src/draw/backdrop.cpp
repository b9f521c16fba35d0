#include "draw/backdrop.hpp"

#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include "draw/grade.hpp"
#include "draw/palettes.hpp"
#include "field/stencils.hpp"

namespace sandreel {
namespace {

constexpr float kPool = 0.45F;       // how much the sun's light falls off across the stage
constexpr float kThinCover = 0.12F;  // grains that lie further apart scatter no light among themselves
constexpr float kLampCentre = 1.1F;
constexpr float kVignette = 0.22F;

/// `light_at` takes a cell, and its place on the stage from -1 to 1.
template <typename LightAt>
void paint(const Scene& scene, Size size, Backdrop& backdrop, LightAt light_at) {
  const Stage& stage = scene.snapshot.stage;
  backdrop.size = size;
  backdrop.cells.resize(size.area());
  backdrop.origin = scene.framing.to_pixels({stage.min.x, stage.max.y}, scene.snapshot.aspect);
  backdrop.extent =
      scene.framing.to_pixels({stage.max.x, stage.min.y}, scene.snapshot.aspect) - backdrop.origin;
  const glm::vec2 scale = 2.F / glm::vec2(size.width, size.height);
  each_cell(size, [&](int x, int y) {
    backdrop.cells[(size.height - 1 - y) * size.width + x] =
        light_at(x, y, (glm::vec2(x, y) + 0.5F) * scale - 1.F);
  });
}

}  // namespace

void BackdropPainter::begin_bloom() {
  for (Grid& sent : sent_)
    sent.reset({light_.size().width / LightMap::kCellBlock, light_.size().height / LightMap::kCellBlock});
}

void BackdropPainter::add_bloom(glm::vec2 position, glm::vec3 light, float fraction) {
  const glm::vec2 at = light_.in_cells(position) / to_float(LightMap::kCellBlock);
  const Size size = sent_[0].size();
  if (at.x < 0 || at.y < 0 || at.x >= to_float(size.width) || at.y >= to_float(size.height)) return;
  const glm::ivec2 block(at);
  for (int channel = 0; channel < 3; ++channel)
    sent_[channel].row(block.y)[block.x] += fraction * to_float(size.area()) * light[channel];
}

void BackdropPainter::spread_bloom(float strength) {
  static_assert(LightMap::kCellBlock == 4, "the grid is doubled twice");
  const Size size = light_.size();
  const std::array weights{0.5F * strength, 0.3F * strength, 0.2F * strength};
  for (int channel = 0; channel < 3; ++channel) {
    pyramid_.build(sent_[channel], count_of(weights));
    pyramid_.sum(weights, sent_[channel]);
    halfway_.reset({size.width / 2, size.height / 2});
    stencils().prolong_add(sent_[channel], halfway_);
    halfway_.mirror_border();
    bloom_[channel].reset(size);
    stencils().prolong_add(halfway_, bloom_[channel]);
  }
}

void BackdropPainter::paint_wall(const Scene& scene, glm::vec3 sand, Backdrop& backdrop) {
  spread_bloom(scene.look.bloom);
  const Grade grade(scene.look);
  const glm::vec3 wall = to_linear(unpack(ground_of(scene.look)));
  const bool sunlit = scene.look.lighting == Lighting::kSun;
  // Only a pour fills its frame. Any other picture has to match the plain border around it.
  const glm::vec2 pool = scene.snapshot.stats.pour ? kPool * glm::vec2(light_.to_the_sun()) : glm::vec2(0);
  paint(scene, light_.size(), backdrop, [&](int x, int y, glm::vec2 place) {
    const glm::vec3 bloom(bloom_[0].row(y)[x], bloom_[1].row(y)[x], bloom_[2].row(y)[x]);
    return grade.of_light(sunlit ? light_.behind(x, y, wall * (1 + glm::dot(pool, place)), sand) : wall) +
           bloom;
  });
}

void BackdropPainter::paint_lamp(const Scene& scene, glm::vec3 absorption, Backdrop& backdrop) const {
  Look look = scene.look;
  look.contrast = 1;  // which is in the absorption
  const glm::vec3 lamp = Grade(look).of_light(to_linear(unpack(ground_of(look))));
  paint(scene, light_.size(), backdrop, [&](int x, int y, glm::vec2 place) {
    const float cover = light_.cover().row(y)[x];
    return lamp * (kLampCentre - kVignette * glm::dot(place, place)) *
           glm::exp(-absorption * (cover * cover / (cover + kThinCover)));
  });
}

}  // namespace sandreel
