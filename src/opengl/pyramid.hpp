#pragma once

#include <span>
#include <vector>

#include "opengl/compute.hpp"

namespace sandreel {

/// Ever coarser grids in one buffer: each one's width, height and first cell.
class GridLevels {
 public:
  GridLevels(Size finest, int count);

  [[nodiscard]] int count() const { return count_of(levels_); }
  [[nodiscard]] glm::ivec3 operator[](int depth) const { return levels_[depth]; }
  [[nodiscard]] int cells(int depth) const { return levels_[depth].x * levels_[depth].y; }
  [[nodiscard]] std::size_t all_cells() const { return levels_.back().z + cells(count() - 1); }

 private:
  std::vector<glm::ivec3> levels_;
};

/// As field/pyramid.hpp, of the four grids in the buffer `pyramid_source`.
class GpuPyramid {
 public:
  GpuPyramid(Compute& compute, Size size, int levels);

  /// Leaves the sum of the levels, each times its weights, at the start of `pyramid_sum`.
  void sum(std::span<const glm::vec4> weights);
  void blurred(int level);

 private:
  Compute& compute_;
  GridLevels levels_;
};

}  // namespace sandreel
