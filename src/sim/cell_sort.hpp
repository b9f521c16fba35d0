#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <span>
#include <vector>

#include "sim/grains.hpp"
#include "sim/neighbour_runs.hpp"

namespace sandreel {

/// Grid neighbour search. Grains are sorted by row, and then by their place along it. A block of
/// consecutive grains then finds all its neighbours at a few index offsets, which a kernel reads with
/// plain vector loads.
class CellSort {
 public:
  /// Sorts `grains`, keeping the order within a cell, for blocks of `lanes`. `spare` is scratch space.
  void sort(Grains& grains, Grains& spare, glm::vec2 box, float reach, int lanes);

  /// Ascending offsets, without 0, that include every grain within reach of each grain of the block.
  [[nodiscard]] std::span<const Run> runs(int block) const {
    const Run* first = &runs_[block * run_slots(lanes_)];
    return {first + 1, static_cast<std::size_t>(first->end)};
  }

 private:
  void find_order(int cells);

  int lanes_ = 1;
  Column<std::int32_t> cell_;  ///< Of each grain, by its index before the sort.
  Column<std::int32_t> order_;
  std::vector<std::int32_t> cell_start_;
  std::vector<Run> runs_;
};

}  // namespace sandreel
