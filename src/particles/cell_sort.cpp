#include "particles/cell_sort.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {

void CellSort::sort(Particles& particles, Particles& spare, glm::vec2 box, float reach) {
  assert(&particles != &spare && box.x > 0 && box.y > 0 && reach >= 0);
  // Tiny particles, such as new ones, must not cause an enormous table of cells.
  const float min_reach = std::sqrt(box.x * box.y / to_float(100000 + 8 * particles.size()));
  const glm::vec2 scale = glm::vec2(kCellsPerReach, 1) / std::max(reach, min_reach);
  // Empty cells all round keep every search inside the table.
  row_cells_ = static_cast<int>(box.x * scale.x) + 1 + kCellsPerReach;
  const int rows = static_cast<int>(box.y * scale.y) + 1;
  start_.resize((rows + 2) * row_cells_ + kCellsPerReach + kMaxLanes + 1);
  cell_.resize(particles.size());
  order_.resize(particles.size());
  spare.match(particles);

  const int patches = patches_of(particles.size());
  patch_cells_.resize(patches);
  const int min_patches = particles.friction ? 2 : 8;  // with friction there are four times the columns
  parallel_for(patches, min_patches, [&](int begin, int end) {
    for (int patch = begin; patch < end; ++patch) find_cells(particles, scale, patch);
  });
  // Particles are nearly in order already, so a band of cells takes them from few patches beside its own.
  parallel_for(patches, min_patches, [&](int begin, int end) {
    const Range placed = find_order({first_cell_of_band(begin), first_cell_of_band(end)});
    spare.gather(particles, order_.values().subspan(placed.begin, placed.end - placed.begin), placed.begin);
  });
  std::swap(particles, spare);
}

void CellSort::find_cells(const Particles& particles, glm::vec2 scale, int patch) {
  const float* x = particles.x.data();
  const float* y = particles.y.data();
  std::int32_t* cell = cell_.data();
  const int stride = row_cells_;
  int min = std::numeric_limits<int>::max();
  int max = 0;
  for (int k = patch * kPatchSize, end = std::min(k + kPatchSize, particles.size()); k < end; ++k) {
    const int found =
        (static_cast<int>(y[k] * scale.y) + 1) * stride + static_cast<int>(x[k] * scale.x) + kCellsPerReach;
    cell[k] = found;
    min = std::min(min, found);
    max = std::max(max, found);
  }
  patch_cells_[patch] = {min, max + 1};
  assert(min >= stride && max + stride + kCellsPerReach < count_of(start_) && "every particle is in the box");
}

int CellSort::first_cell_of_band(int patch) const {
  if (patch == 0) return 0;
  if (patch == count_of(patch_cells_)) return count_of(start_);
  int first = 0;
  for (int earlier = 0; earlier <= patch; ++earlier) first = std::max(first, patch_cells_[earlier].begin);
  return first;
}

/// A counting sort of the particles in a band of cells. Returns the indices that they get.
CellSort::Range CellSort::find_order(Range band) {
  const std::int32_t* cell = cell_.data();
  std::int32_t* start = start_.data();
  std::int32_t* order = order_.data();
  const auto candidates_in = [&](int patch) {
    const Range cells = patch_cells_[patch];
    const int first = patch * kPatchSize;
    const bool apart = cells.end <= band.begin || cells.begin >= band.end;
    return Range{first, apart ? first : std::min(first + kPatchSize, cell_.size())};
  };

  std::fill(start + band.begin, start + band.end, 0);
  int below = 0;
  for (int patch = 0; patch < count_of(patch_cells_); ++patch) {
    const Range some = candidates_in(patch);
    if (patch_cells_[patch].end <= band.begin) below += std::min(kPatchSize, cell_.size() - some.begin);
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
    const Range some = candidates_in(patch);
    for (int k = some.end - 1; k >= some.begin; --k) {
      if (cell[k] >= band.begin && cell[k] < band.end) order[--start[cell[k]]] = k;
    }
  }
  return placed;
}

}  // namespace sandreel
