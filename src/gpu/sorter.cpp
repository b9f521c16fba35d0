#include "gpu/sorter.hpp"

#include <algorithm>
#include <cassert>

namespace sandreel::gpu {

Sorter::Sorter(Compute& compute, const Pool& pool) : compute_(compute), pool_(pool) {
  compute_.clear("histogram", kGroupSize * sizeof(int));
}

void Sorter::prepare(int bins) {
  const int groups = bins / (kGroupSize * kScanRun) + 1;  // the last bin's end needs an entry too
  runs_ = groups * kGroupSize;
  compute_.extend("tallies", sizeof(int) * runs_ * kScanRun);
  compute_.reserve("starts", sizeof(int) * runs_ * kScanRun);
  compute_.reserve("block_sums", sizeof(int) * groups);
}

void Sorter::scan() {
  if (runs_ > kGroupSize) compute_.run("sort/sum_blocks", runs_);
  compute_.run("sort/scan", runs_);
}

void Sorter::sort(bool again) {
  scan();
  compute_.set({{"again", again}});
  again ? run_sorted("sort/place") : compute_.run("sort/place", pool_.room());
  run_sorted("sort/order_by_id");
}

void Sorter::sort_by_cell(int states, const NearGrid& grid, bool again) {
  assert(grid.cell > 0);
  constexpr int kLeastRows = 3;  // or a row would be its own neighbour
  const int most_bins = states == 1 << kHeapedState ? pool_.room() / 4 : 2 * pool_.room();
  const int columns = static_cast<int>(grid.box.x / grid.cell) + 3;
  const int rows = std::max(
      static_cast<int>(std::min(grid.box.y / grid.cell + 1, to_float(most_bins) / to_float(columns))),
      kLeastRows);
  prepare(columns * rows);
  compute_.set({{"near_origin", grid.origin},
                {"near_cell", grid.cell},
                {"near_grid", glm::ivec2(columns, rows)},
                {"states", states},
                {"again", again}});
  again ? run_sorted("dem/bin") : compute_.run("dem/bin", pool_.room());
  sort(again);
}

void Sorter::select(int key_count) {
  for (int byte = 3; byte >= 0; --byte) {
    compute_.run("select/tally", (key_count + kKeysEach - 1) / kKeysEach,
                 {{"byte", byte}, {"key_count", key_count}});
    compute_.run("select/narrow", kGroupSize);
  }
}

}  // namespace sandreel::gpu
