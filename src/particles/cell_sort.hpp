#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <vector>

#include "particles/column.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// Cells along a row for each length of the search's reach.
constexpr int kCellsPerReach = 2;

/// Particles that have been sorted by cell.
struct CellTable {
  const std::int32_t* start;  ///< The first particle of each cell. A vector may be loaded from any cell.
  const std::int32_t* cell;   ///< Of each particle, by its index before the sort.
  const std::int32_t* order;  ///< Each particle's index before the sort.
  int row_cells;

  [[nodiscard]] int cell_of(int particle) const { return cell[order[particle]]; }
};

/// Sorts particles by row, and then by their place along it. A block of consecutive particles then finds all
/// its neighbours at a few index offsets, which a kernel reads with plain vector loads.
class CellSort {
 public:
  /// The sort is stable, so its result does not depend on the threads. `spare` is scratch space. Cells are
  /// `reach` high, or more if that would make them far too many.
  void sort(Particles& particles, Particles& spare, glm::vec2 box, float reach);

  [[nodiscard]] CellTable table() const { return {start_.data(), cell_.data(), order_.data(), row_cells_}; }

 private:
  /// The cells, or the particles, [begin, end).
  struct Range {
    int begin;
    int end;
  };

  void find_cells(const Particles& particles, glm::vec2 scale, int patch);
  [[nodiscard]] int first_cell_of_band(int patch) const;
  Range find_order(Range band);

  int row_cells_ = 0;
  Column<std::int32_t> cell_;
  Column<std::int32_t> order_;
  std::vector<std::int32_t> start_;
  std::vector<Range> patch_cells_;
};

}  // namespace sandreel
