#include "opengl/pyramid.hpp"

#include <cassert>

namespace sandreel {

GridLevels::GridLevels(Size finest, int count) : levels_{{finest.width, finest.height, 0}} {
  while (count_of(levels_) < count) {
    const glm::ivec3 last = levels_.back();
    levels_.emplace_back((last.x + 1) / 2, (last.y + 1) / 2, last.z + last.x * last.y);
  }
}

GpuPyramid::GpuPyramid(Compute& compute, Size size, int levels) : compute_(compute), levels_(size, levels) {
  compute_.reserve("pyramid", levels_.all_cells() * sizeof(glm::vec4));
  compute_.run("pyramid/blur", levels_.cells(0), {{"level", levels_[0]}});
  for (int depth = 1; depth < levels; ++depth)
    compute_.run("pyramid/halve", levels_.cells(depth), {{"level", levels_[depth - 1]}});
}

void GpuPyramid::sum(std::span<const glm::vec4> weights) {
  assert(count_of(weights) <= levels_.count());
  compute_.reserve("pyramid_sum", levels_.all_cells() * sizeof(glm::vec4));
  for (int depth = count_of(weights) - 1; depth >= 0; --depth) {
    compute_.run("pyramid/add_up", levels_.cells(depth),
                 {{"level", levels_[depth]},
                  {"weight", weights[depth]},
                  {"coarsest", depth + 1 == count_of(weights)}});
  }
}

void GpuPyramid::blurred(int level) {
  std::vector<glm::vec4> weights(level + 1);
  weights.back() = glm::vec4(1);
  sum(weights);
}

}  // namespace sandreel
