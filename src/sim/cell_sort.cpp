#include "sim/cell_sort.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/parallel.hpp"

namespace sandreel {
namespace {

constexpr int kLeastPiece = 2048;

template <typename Value>
void gather(const Column<Value>& from, const std::int32_t* order, int begin, int end, Column<Value>& to) {
  const Value* in = from.data();
  Value* out = to.data();
#pragma GCC unroll 8
  for (int k = begin; k < end; ++k) out[k] = in[order[k]];
}

}  // namespace

void CellSort::sort(Grains& grains, Grains& spare, glm::vec2 box, float reach, int lanes) {
  const int count = grains.size();
  const glm::vec2 scale = glm::vec2(kCellsPerReach, 1) / reach;
  // Empty cells all round keep every search inside the table.
  const int row_cells = static_cast<int>(box.x * scale.x) + 1 + kCellsPerReach;
  const int rows = static_cast<int>(box.y * scale.y) + 1;
  cell_.resize(count);
  parallel_for(count, kLeastPiece, [&, scale](int begin, int end) {
    const float* x = grains.x.data();
    const float* y = grains.y.data();
    std::int32_t* cell = cell_.data();
    const int stride = row_cells;
    for (int k = begin; k < end; ++k) {
      cell[k] =
          (static_cast<int>(y[k] * scale.y) + 1) * stride + static_cast<int>(x[k] * scale.x) + kCellsPerReach;
    }
  });
  find_order((rows + 2) * row_cells + kCellsPerReach + kMostLanes);

  lanes_ = lanes;
  const int blocks = (count + lanes - 1) / lanes;
  runs_.resize(blocks * run_slots(lanes));
  spare.resize(count);
  parallel_for(blocks, kLeastPiece / lanes, [&](int first_block, int last_block) {
    const int begin = first_block * lanes;
    const int end = std::min(last_block * lanes, count);
    for (const auto column : Grains::kReals) gather(grains.*column, order_.data(), begin, end, spare.*column);
    gather(grains.tag, order_.data(), begin, end, spare.tag);
    find_runs({cell_start_.data(), cell_.data(), order_.data(), count, row_cells}, first_block, last_block,
              runs_.data());
  });
  std::swap(grains, spare);
}

void CellSort::find_order(int cells) {
  const int count = cell_.size();
  const std::int32_t* cell = cell_.data();
  cell_start_.assign(cells + 1, 0);
  order_.resize(count);
  std::int32_t* start = cell_start_.data();
  std::int32_t* order = order_.data();
  for (int k = 0; k < count; ++k) ++start[cell[k]];
  std::inclusive_scan(cell_start_.begin(), cell_start_.end(), cell_start_.begin());
  for (int k = count - 1; k >= 0; --k) order[--start[cell[k]]] = k;
}

}  // namespace sandreel
