#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <memory>
#include <vector>

#include "support/numeric.hpp"
#include "support/parallel.hpp"
#include "support/picture.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {

/// Leaves new values unset, so that the threads which will use them can be the first to touch them.
template <typename Value>
struct UnsetAllocator : std::allocator<Value> {
  template <typename Other>
  void construct(Other* place) {
    ::new (place) Other;
  }
  template <typename Other>
  void construct(Other* place, const Other& value) {
    ::new (place) Other(value);
  }
};

/// Calls `work(bottom, top)` on bands of a grid's rows, which run on several threads if it is large.
template <typename Work>
void each_band(Size size, const Work& work) {
  constexpr int kMinBandCells = 6000;
  parallel_for(size.height, 1 + kMinBandCells / std::max(size.width, 1), work);
}

/// One value for each cell of a grid over the picture, the bottom row first. A border one cell wide
/// surrounds it, so that stencils need no special case at the sides: x and y may be -1.
class Grid {
 public:
  Grid() = default;
  explicit Grid(Size size) { reset(size); }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] std::ptrdiff_t stride() const { return size_.width + 2; }

  float* row(int y) {
    assert(y >= -1 && y <= size_.height);
    return values_.data() + (y + 1) * stride() + 1;
  }
  [[nodiscard]] const float* row(int y) const {
    assert(y >= -1 && y <= size_.height);
    return values_.data() + (y + 1) * stride() + 1;
  }

  /// The value of the cell that holds a position between (0, 0) and `box`. At the far sides, that is the
  /// border.
  [[nodiscard]] float sample(glm::vec2 position, glm::vec2 box) const {
    const glm::ivec2 cell(position * (glm::vec2(width(), height()) / box));
    assert(cell.x >= 0 && cell.x <= width());
    return row(cell.y)[cell.x];
  }

  /// Bilinear, at a position in cells from the lower left corner. Beyond the grid it is that of the edge. The
  /// border must be mirrored.
  [[nodiscard, gnu::always_inline]] float interpolate(glm::vec2 cells) const {
    const glm::vec2 at = glm::clamp(cells, glm::vec2(0), glm::vec2(width(), height())) + 0.5F;
    const glm::ivec2 cell(at);
    const glm::vec2 fraction = at - glm::vec2(cell);
    const float* low = row(cell.y - 1) + cell.x - 1;
    return mix(mix(low[0], low[1], fraction.x), mix(low[stride()], low[stride() + 1], fraction.x),
               fraction.y);
  }

  void fill(float value);

  /// Leaves its values unset, border and all. It keeps its memory if it can.
  void resize(Size size) {
    size_ = size;
    values_.resize(Size{size.width + 2, size.height + 2}.area());
  }

  /// The same, but all 0.
  void reset(Size size) {
    resize(size);
    fill(0);
  }

  /// Repeats the outermost cells in the border: no gradient across the sides.
  void mirror_border();

  /// Adds the border to the outermost cells and clears it.
  void fold_border();

 private:
  Size size_;
  std::vector<float, UnsetAllocator<float>> values_;
};

/// As `Grid::sample`, for a loop over many positions. Grids of one size share their cells' numbers.
class GridSampler {
 public:
  GridSampler(const Grid& grid, glm::vec2 box)
      : values_(grid.row(0)), stride_(grid.stride()), scale_(glm::vec2(grid.width(), grid.height()) / box) {}

  [[nodiscard]] std::ptrdiff_t cell_at(glm::vec2 position) const {
    const glm::ivec2 cell(position * scale_);
    assert(cell.x >= 0 && cell.x < stride_ - 1 && cell.y >= 0);
    return cell.y * stride_ + cell.x;
  }
  float operator[](std::ptrdiff_t cell) const { return values_[cell]; }

 private:
  const float* values_;
  std::ptrdiff_t stride_;
  glm::vec2 scale_;
};

template <typename Visit>
void each_cell(Size size, Visit visit) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) visit(x, y);
  }
}

/// As `each_cell`, but quicker, for a `visit` that writes only to its own cell.
template <typename Visit>
void map_cells(Size size, const Visit& visit) {
  each_band(size, [&](int bottom, int top) {
    with_wide_vectors([=, &visit] {
      for (int y = bottom; y < top; ++y) {
        for (int x = 0; x < size.width; ++x) visit(x, y);
      }
    });
  });
}

/// Some of a grid's cells.
struct CellWindow {
  glm::ivec2 first;
  Size size;
};

/// Those of a grid over `box` that lie within `reach` of a point along both axes. There may be none.
CellWindow cells_near(glm::vec2 centre, float reach, glm::vec2 box, Size grid);

/// Each cell of the result is the mean of the area that it covers in `source`, times `scale`.
Grid resample(const Grid& source, Size size, float scale = 1);

/// A vector at the centre of each cell of a grid over the picture, the bottom row first, with a border
/// like Grid's. The components lie side by side, so one load fetches two neighbouring cells.
class VectorField {
 public:
  VectorField() = default;
  explicit VectorField(Size size) : size_(size), values_(2 * Size{size.width + 2, size.height + 2}.area()) {}

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return std::ptrdiff_t{2} * (size_.width + 2); }

  /// Cell x of the row has its components at 2x and 2x + 1.
  float* row(int y) { return values_.data() + (y + 1) * stride() + 2; }
  [[nodiscard]] const float* row(int y) const { return values_.data() + (y + 1) * stride() + 2; }

  [[nodiscard]] glm::vec2 at(std::ptrdiff_t x, int y) const {
    assert(x >= -1 && x <= size_.width && y >= -1 && y <= size_.height);
    return {row(y)[2 * x], row(y)[2 * x + 1]};
  }

  /// Bilinear, at a position in cells from the lower left corner. It takes no notice of the border.
  [[nodiscard, gnu::always_inline]] glm::vec2 interpolate(glm::vec2 cells) const {
    const glm::vec2 within =
        glm::clamp(cells - 0.5F, glm::vec2(0), glm::vec2(size_.width, size_.height) - 1.F);
    const glm::ivec2 low(within);
    const glm::vec2 fraction = within - glm::vec2(low);
    return glm::mix(glm::mix(at(low.x, low.y), at(low.x + 1, low.y), fraction.x),
                    glm::mix(at(low.x, low.y + 1), at(low.x + 1, low.y + 1), fraction.x), fraction.y);
  }

  void set(std::ptrdiff_t x, int y, glm::vec2 value) {
    row(y)[2 * x] = value.x;
    row(y)[2 * x + 1] = value.y;
  }

  /// Fills the border with mirror images, so that nothing points through a side.
  void reflect_border() {
    for (int y = 0; y < size_.height; ++y) {
      set(-1, y, at(0, y) * glm::vec2(-1, 1));
      set(size_.width, y, at(size_.width - 1, y) * glm::vec2(-1, 1));
    }
    for (int x = -1; x <= size_.width; ++x) {
      set(x, -1, at(x, 0) * glm::vec2(1, -1));
      set(x, size_.height, at(x, size_.height - 1) * glm::vec2(1, -1));
    }
  }

 private:
  Size size_;
  std::vector<float> values_;
};

/// Adds the interpolation of `coarse` to each cell of `fine`, and to its border.
void add_enlarged(const VectorField& coarse, VectorField& fine);

}  // namespace sandreel
