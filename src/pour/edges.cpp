#include "pour/edges.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

#include "field/stencils.hpp"
#include "population/population.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kFrayDepth = 0.12F;  // heights

// Over the depth.
constexpr float kCrumbs = 0.13F;  // by which fine noise moves the outline
constexpr float kTaper = 0.1F;    // by which a shape is thinner there, so that its corners are worn off

/// Where the sand ends, over the depth.
float ragged_inset(float along, float drift) {
  return 0.42F + 0.33F * value_noise({6.5F * along, 0.3F * drift}) +
         0.15F * value_noise({17 * along, 0.6F * drift});
}

}  // namespace

glm::vec2 fray_depths(const Stage& frame) { return glm::clamp(-2.F * frame.min, 0.F, kFrayDepth); }

void fray(glm::vec2 depths, double time, Target& target) {
  if (depths == glm::vec2(0)) return;
  const glm::ivec2 size(target.cover.width(), target.cover.height());
  const float cell = 1 / to_float(size.y);
  const auto drift = to_float(std::fmod(time, 1000.0));
  for (int side = 0; side < 4; ++side) {
    const int across = side / 2;
    const float depth = depths[across];
    const int rows = std::min(static_cast<int>(depth / cell), size[across] / 4);
    for (int k = 0; k < size[1 - across] && rows > 0; ++k) {
      const float along = to_float(k) * cell + 10 * to_float(side);
      const float end = ragged_inset(along, drift);
      for (int row = 0; row < rows; ++row) {
        glm::ivec2 at(k);
        at[across] = side % 2 == 0 ? row : size[across] - 1 - row;
        const float inset = to_float(row) / to_float(rows);
        float beyond = end - inset;
        if (std::abs(beyond) < 2 * kCrumbs)
          beyond += kCrumbs * value_noise(55.F * vec2(along, depth * inset + 0.01F * drift));
        float& distance = target.distance.row(at.y)[at.x];
        float& cover = target.cover.row(at.y)[at.x];
        const float worn = std::clamp(1 + beyond / (1 - end), 0.F, 1.F);
        distance = std::max(distance + kTaper * depth * worn * worn, beyond * depth);
        cover = std::min(cover, std::clamp(0.5F - distance / cell, 0.F, 1.F));
      }
    }
  }
  target.distance.mirror_border();
  target.white_fraction = stencils().sum(target.cover) / to_float(size.x * size.y);
}

}  // namespace sandreel
