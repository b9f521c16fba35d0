#include "draw/backdrop.hpp"

#include "field/stencils.hpp"

namespace sandreel {
namespace {

/// `light_at` takes a cell, and its place on the stage from -1 to 1.
template <typename LightAt>
void paint(const Scene& scene, Size size, Backdrop& backdrop, LightAt light_at) {
  place_backdrop(scene, backdrop);
  backdrop.cells.resize(size.area());
  const glm::vec2 scale = 2.F / glm::vec2(size.width, size.height);
  each_cell(size, [&](int x, int y) {
    backdrop.cells[(size.height - 1 - y) * size.width + x] =
        light_at(x, y, (glm::vec2(x, y) + 0.5F) * scale - 1.F);
  });
}

}  // namespace

void place_backdrop(const Scene& scene, Backdrop& backdrop) {
  const Stage& stage = scene.snapshot.stage;
  backdrop.size = light_grid(scene.snapshot);
  backdrop.origin = scene.framing.to_pixels({stage.min.x, stage.max.y}, scene.snapshot.aspect);
  backdrop.extent =
      scene.framing.to_pixels({stage.max.x, stage.min.y}, scene.snapshot.aspect) - backdrop.origin;
}

void BackdropPainter::begin_bloom() {
  for (Grid& sent : sent_) sent.reset({light_.size().width / kCellBlock, light_.size().height / kCellBlock});
}

void BackdropPainter::add_bloom(glm::vec3 footprint, glm::vec3 light) {
  const glm::vec2 at = glm::vec2(footprint) / to_float(kCellBlock);
  const Size size = sent_[0].size();
  if (at.x < 0 || at.y < 0 || at.x >= to_float(size.width) || at.y >= to_float(size.height)) return;
  const glm::ivec2 block(at);
  for (int channel = 0; channel < 3; ++channel)
    sent_[channel].row(block.y)[block.x] += footprint.z / (kCellBlock * kCellBlock) * light[channel];
}

void BackdropPainter::spread_bloom(float strength) {
  static_assert(kCellBlock == 4, "the grid is doubled twice");
  const Size size = light_.size();
  const std::array weights = bloom_weights(strength);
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

void BackdropPainter::paint_wall(const Scene& scene, Backdrop& backdrop) {
  spread_bloom(scene.look.bloom);
  const glm::vec3 unlit = light_.graded_light(light_.style.ground);
  const bool sunlit = scene.look.lighting == Lighting::kSun;
  paint(scene, light_.size(), backdrop, [&](int x, int y, glm::vec2 place) {
    const glm::vec3 bloom(bloom_[0].row(y)[x], bloom_[1].row(y)[x], bloom_[2].row(y)[x]);
    return (sunlit ? light_.behind(x, y, place) : unlit) + bloom;
  });
}

void BackdropPainter::paint_clear(const Scene& scene, float light, Backdrop& backdrop) const {
  const glm::vec3 absorption = light_.absorption_of(light_.style.mean_colour);
  paint(scene, light_.size(), backdrop, [&](int x, int y, glm::vec2 /*place*/) {
    if (scene.look.lighting == Lighting::kLightbox)
      return light * light_.unscattered(light_.cover().row(y)[x], absorption);
    return glm::vec3(light * (scene.look.lighting == Lighting::kSun ? light_.wall_seen(x, y) : 1));
  });
}

void BackdropPainter::paint_lamp(const Scene& scene, Backdrop& backdrop) const {
  const glm::vec3 absorption = light_.absorption_of(light_.style.mean_colour);
  paint(scene, light_.size(), backdrop, [&](int x, int y, glm::vec2 place) {
    return light_.lamp_light(place, light_.cover().row(y)[x], absorption);
  });
}

}  // namespace sandreel
