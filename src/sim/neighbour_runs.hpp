#pragma once

#include <cstddef>
#include <cstdint>

namespace sandreel {

/// Cells along a row for each length of the search's reach.
constexpr int kCellsPerReach = 2;

/// The index offsets [begin, end).
struct Run {
  std::int32_t begin;
  std::int32_t end;
};

/// Grains that have been sorted by cell.
struct CellTable {
  const std::int32_t* start;  ///< The first grain of each cell. A vector may be loaded from any cell.
  const std::int32_t* cell;   ///< Of each grain, by its index before the sort.
  const std::int32_t* order;  ///< Each grain's index before the sort.
  int grains;
  int row_cells;
};

/// A block has a slot whose `end` is its number of runs, and then room for the most that it can have:
/// one for each lane and row, one of them split at 0.
constexpr std::size_t run_slots(int lanes) { return 3 * lanes + 2; }

/// Fills the slots of blocks [begin, end), each of `kernel_lanes()` grains.
void find_runs(const CellTable& table, int begin, int end, Run* slots);

}  // namespace sandreel
