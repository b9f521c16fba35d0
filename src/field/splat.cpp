#include "field/splat.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <limits>
#include <vector>

#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kBatchSize = 256;
constexpr int kMinBatches = 16;

// Neighbours in the arrays add to the same cells, and a load that overlaps a store just before it stalls. So
// a batch is taken in this many strands, by turns.
constexpr int kStrands = 16;

/// Rows [bottom, top), counted from the lower border.
struct Rows {
  int bottom;
  int top;
};

/// The values of up to kBatchSize points.
struct Batch {
  const float *x, *y, *amount;
  int size;
};

Rows rows_of(Batch batch, float scale) {
  int min = std::numeric_limits<int>::max();
  int max = 0;
  for (int k = 0; k < batch.size; ++k) {
    const float at = batch.y[k] * scale + 0.5F;
    const auto row = static_cast<int>(at);
    min = std::min(min, row);
    max = std::max(max, row);
  }
  return {min, max + 2};
}

/// Adds only to the rows of `band`. With kWhole, those are all that the batch reaches.
template <bool kWhole>
void splat_batch(Batch batch, glm::vec2 scale, Rows band, Grid& density) {
  const auto up = static_cast<int>(density.stride());
  std::array<int, kBatchSize> cells;
  std::array<float, std::size_t{2} * kBatchSize> below;
  std::array<float, std::size_t{2} * kBatchSize> above;
  for (std::ptrdiff_t k = 0; k < batch.size; ++k) {
    const float x = batch.x[k] * scale.x + 0.5F;
    const float y = batch.y[k] * scale.y + 0.5F;
    const auto column = static_cast<int>(x);
    const auto row = static_cast<int>(y);
    assert(column >= 0 && column <= density.width() && row >= 0 && row <= density.height());
    const float right = x - to_float(column);
    const float upper = batch.amount[k] * (y - to_float(row));
    const float lower = batch.amount[k] - upper;
    cells[k] = row * up + column;
    below[2 * k] = lower - lower * right;
    below[2 * k + 1] = lower * right;
    above[2 * k] = upper - upper * right;
    above[2 * k + 1] = upper * right;
  }
  float* corner = density.row(-1) - 1;
  const auto add = [=](int cell, glm::vec2 amounts) {
    if (!kWhole && (cell < band.bottom * up || cell >= band.top * up)) return;
    corner[cell] += amounts.x;
    corner[cell + std::ptrdiff_t{1}] += amounts.y;
  };
  for (int first = 0; first < kBatchSize / kStrands; ++first) {
    for (std::ptrdiff_t k = first; k < batch.size; k += kBatchSize / kStrands) {
      add(cells[k], {below[2 * k], below[2 * k + 1]});
      add(cells[k] + up, {above[2 * k], above[2 * k + 1]});
    }
  }
}

}  // namespace

void splat(glm::vec2 position, float amount, glm::vec2 box, Grid& density) {
  const glm::vec2 at = position * (glm::vec2(density.width(), density.height()) / box) + 0.5F;
  const glm::ivec2 cell(at);
  assert(cell.x >= 0 && cell.x <= density.width());
  const glm::vec2 fraction = at - glm::vec2(cell);
  for (const int row : {0, 1}) {
    const float share = amount * (row == 0 ? 1 - fraction.y : fraction.y);
    float* pair = density.row(cell.y - 1 + row) + cell.x - 1;
    pair[0] += share - share * fraction.x;
    pair[1] += share * fraction.x;
  }
}

/// Each thread owns a band of rows, and adds to it in the order of the arrays.
void splat(std::span<const float> x, std::span<const float> y, std::span<const float> amount, glm::vec2 box,
           Grid& density) {
  assert(x.size() == amount.size() && y.size() == amount.size());
  const glm::vec2 scale = glm::vec2(density.width(), density.height()) / box;
  const auto batch_at = [&](int index) {
    const int first = index * kBatchSize;
    return Batch{&x[first], &y[first], &amount[first], std::min(kBatchSize, count_of(x) - first)};
  };
  std::vector<Rows> reached((x.size() + kBatchSize - 1) / kBatchSize);
  const int batches = count_of(reached);
  parallel_for(batches, kMinBatches, [&](int begin, int end) {
    for (int index = begin; index < end; ++index) reached[index] = rows_of(batch_at(index), scale.y);
  });
  // A band starts where a batch does, so that each has about as many points.
  const auto first_row = [&](int index) {
    if (index == 0) return 0;
    if (index == batches) return density.height() + 2;
    return std::ranges::max(std::span(reached).first(index + 1), {}, &Rows::bottom).bottom;
  };
  parallel_for(batches, kMinBatches, [&](int begin, int end) {
    const Rows band{first_row(begin), first_row(end)};
    for (int index = 0; index < batches; ++index) {
      const Rows rows = reached[index];
      if (rows.bottom >= band.bottom && rows.top <= band.top) {
        splat_batch<true>(batch_at(index), scale, band, density);
      } else if (std::max(rows.bottom, band.bottom) < std::min(rows.top, band.top)) {
        splat_batch<false>(batch_at(index), scale, band, density);
      }
    }
  });
}

}  // namespace sandreel
