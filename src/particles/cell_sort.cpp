#include "particles/cell_sort.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {
constexpr int kLeastSortedPatches = 8;
}

void CellSort::sort(Grains& grains, Grains& spare, glm::vec2 box, float reach) {
  // Tiny grains, such as newborn ones, must not ask for an enormous table of cells.
  const float least_reach = std::sqrt(box.x * box.y / to_float(100000 + 8 * grains.size()));
  const glm::vec2 scale = glm::vec2(kCellsPerReach, 1) / std::max(reach, least_reach);
  // Empty cells all round keep every search inside the table.
  row_cells_ = static_cast<int>(box.x * scale.x) + 1 + kCellsPerReach;
  const int rows = static_cast<int>(box.y * scale.y) + 1;
  start_.resize((rows + 2) * row_cells_ + kCellsPerReach + kMostLanes + 1);
  cell_.resize(grains.size());
  order_.resize(grains.size());
  spare.match(grains);

  const int patches = patches_of(grains.size());
  patch_cells_.resize(patches);
  parallel_for(patches, kLeastSortedPatches, [&](int begin, int end) {
    for (int patch = begin; patch < end; ++patch) find_cells(grains, scale, patch);
  });
  // Grains are nearly in order already, so a band of cells draws on few patches beside its own.
  parallel_for(patches, kLeastSortedPatches, [&](int begin, int end) {
    const Range placed = find_order({first_cell_of_band(begin), first_cell_of_band(end)});
    spare.gather(grains, order_.all().subspan(placed.begin, placed.end - placed.begin), placed.begin);
  });
  std::swap(grains, spare);
}

void CellSort::find_cells(const Grains& grains, glm::vec2 scale, int patch) {
  const float* x = grains.x.data();
  const float* y = grains.y.data();
  std::int32_t* cell = cell_.data();
  const int stride = row_cells_;
  int least = std::numeric_limits<int>::max();
  int most = 0;
  for (int k = patch * kPatchGrains, end = std::min(k + kPatchGrains, grains.size()); k < end; ++k) {
    const int found =
        (static_cast<int>(y[k] * scale.y) + 1) * stride + static_cast<int>(x[k] * scale.x) + kCellsPerReach;
    cell[k] = found;
    least = std::min(least, found);
    most = std::max(most, found);
  }
  patch_cells_[patch] = {least, most + 1};
}

int CellSort::first_cell_of_band(int patch) const {
  if (patch == 0) return 0;
  if (patch == count_of(patch_cells_)) return count_of(start_);
  int first = 0;
  for (int earlier = 0; earlier <= patch; ++earlier) first = std::max(first, patch_cells_[earlier].begin);
  return first;
}

/// A counting sort of the grains in a band of cells. Returns the places that they take.
CellSort::Range CellSort::find_order(Range band) {
  const std::int32_t* cell = cell_.data();
  std::int32_t* start = start_.data();
  std::int32_t* order = order_.data();
  const auto grains_that_may_be_in_band = [&](int patch) {
    const Range cells = patch_cells_[patch];
    const int first = patch * kPatchGrains;
    const bool apart = cells.end <= band.begin || cells.begin >= band.end;
    return Range{first, apart ? first : std::min(first + kPatchGrains, cell_.size())};
  };

  std::fill(start + band.begin, start + band.end, 0);
  int below = 0;
  for (int patch = 0; patch < count_of(patch_cells_); ++patch) {
    const Range some = grains_that_may_be_in_band(patch);
    if (patch_cells_[patch].end <= band.begin) below += std::min(kPatchGrains, cell_.size() - some.begin);
    for (int k = some.begin; k < some.end; ++k) {
      if (cell[k] < band.begin) {
        ++below;
      } else if (cell[k] < band.end) {
        ++start[cell[k]];
      }
    }
  }
  if (band.begin == band.end) return {below, below};
  std::inclusive_scan(start + band.begin, start + band.end, start + band.begin, std::plus{}, below);
  const Range placed{below, start[band.end - 1]};

  for (int patch = count_of(patch_cells_) - 1; patch >= 0; --patch) {
    const Range some = grains_that_may_be_in_band(patch);
    for (int k = some.end - 1; k >= some.begin; --k) {
      if (cell[k] >= band.begin && cell[k] < band.end) order[--start[cell[k]]] = k;
    }
  }
  return placed;
}

}  // namespace sandreel
