#include "field/patches.hpp"

#include <glm/common.hpp>

#include <cassert>
#include <cstdint>

#include "params/colours.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {

std::vector<Patch> patches_of(const ColourPicture& picture, glm::ivec2 margins, Size count) {
  const glm::vec2 room(glm::ivec2(picture.size.width, picture.size.height) - 2 * margins - 3);
  if (room.x <= 0 || room.y <= 0) return {};
  const auto quarter = [&](int x, int y) {
    const std::uint32_t* above = picture.row(y) + x;
    const std::uint32_t* below = picture.row(y + 1) + x;
    const auto sum = [&](std::uint32_t mask) {
      return (above[0] & mask) + (above[1] & mask) + (below[0] & mask) + (below[1] & mask);
    };
    return unpack((sum(0xFF00FFU) >> 2U & 0xFF00FFU) | (sum(0xFF00U) >> 2U & 0xFF00U));
  };
  constexpr int kMinPatches = 300;
  std::vector<Patch> patches(count.area());
  parallel_for(count_of(patches), kMinPatches, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const glm::vec2 place =
          (glm::vec2(k % count.width, k / count.width) + 0.5F) / glm::vec2(count.width, count.height);
      const glm::ivec2 at = margins + glm::ivec2(place * room);
      const glm::vec3 first = quarter(at.x, at.y);
      const glm::vec3 second = quarter(at.x + 2, at.y);
      const glm::vec3 third = quarter(at.x, at.y + 2);
      const glm::vec3 fourth = quarter(at.x + 2, at.y + 2);
      patches[k] = {place, (first + second + third + fourth) / 4.F,
                    level_of(glm::max(glm::abs(first - fourth), glm::abs(second - third)))};
    }
  });
  return patches;
}

glm::vec3 median_of(std::vector<glm::vec3> colours) {
  assert(!colours.empty());
  const auto middle = colours.begin() + std::ssize(colours) / 2;
  glm::vec3 median;
  for (int channel = 0; channel < 3; ++channel) {
    std::ranges::nth_element(colours, middle, {}, [channel](glm::vec3 colour) { return colour[channel]; });
    median[channel] = (*middle)[channel];
  }
  return median;
}

}  // namespace sandreel
