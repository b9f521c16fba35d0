#pragma once

#include <cstddef>
#include <vector>

#include "support/picture.hpp"

namespace sandreel {

/// One value for each cell of a grid over the picture, the bottom row first. A border one cell wide
/// surrounds it, so that stencils need no special case at the walls: x and y may be -1.
class Grid {
 public:
  Grid() = default;
  explicit Grid(Size size) : size_(size), values_(Size{size.width + 2, size.height + 2}.area()) {}

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] std::ptrdiff_t stride() const { return size_.width + 2; }

  float* row(int y) { return values_.data() + (y + 1) * stride() + 1; }
  [[nodiscard]] const float* row(int y) const { return values_.data() + (y + 1) * stride() + 1; }

  void fill(float value);

  /// Repeats the outermost cells in the border: no gradient across the walls.
  void mirror_border();

  /// Adds the border to the outermost cells and clears it.
  void fold_border();

 private:
  Size size_;
  std::vector<float> values_;
};

/// Each cell of the result is the mean of the area that it covers in `source`.
Grid resample(const Grid& source, Size size);

}  // namespace sandreel
