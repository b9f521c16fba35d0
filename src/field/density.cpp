#include "field/density.hpp"

#include <glm/common.hpp>

#include "support/numeric.hpp"

namespace sandreel {

void splat(std::span<const float> x, std::span<const float> y, std::span<const float> amount, glm::vec2 box,
           Grid& density) {
  const glm::vec2 scale = glm::vec2(density.width(), density.height()) / box;
  float* corner = density.row(-1) - 1;
  const std::ptrdiff_t up = density.stride();
  for (std::size_t k = 0; k < amount.size(); ++k) {
    const glm::vec2 at = glm::vec2(x[k], y[k]) * scale + 0.5F;
    const glm::ivec2 cell(at);
    const glm::vec2 share = at - glm::vec2(cell);
    float* low = corner + cell.y * up + cell.x;
    const float above = amount[k] * share.y;
    const float below = amount[k] - above;
    low[0] += below - below * share.x;
    low[1] += below * share.x;
    low[up] += above - above * share.x;
    low[up + 1] += above * share.x;
  }
}

}  // namespace sandreel
