#include "sim/neighbour_runs.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "sim/column.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/neighbour_runs.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Wholes = hn::CappedTag<std::int32_t, kMostLanes>;
using Whole = hn::Vec<Wholes>;
constexpr Wholes kWholes;

// A grain has about 4 others near it in each row. The cap bounds the cost when thousands are crushed
// into one spot.
constexpr int kWidestWindow = 32;

// A block that needs more offsets in one row, or spans more cells, lies along a ragged edge.
constexpr int kWidestSmoothRun = 16;
constexpr int kMostSmoothCells = 256;

HWY_INLINE Whole all(std::int32_t value) { return hn::Set(kWholes, value); }

struct Block {
  int first;
  int last;
};

/// The runs that are found for one block, before they are put in order.
class Found {
 public:
  void add(Run run) {
    if (run.begin >= run.end) return;
    if (count_ > 0 && run.begin <= runs_[count_ - 1].end && runs_[count_ - 1].begin <= run.end) {
      Run& latest = runs_[count_ - 1];
      latest = {std::min(latest.begin, run.begin), std::max(latest.end, run.end)};
    } else {
      runs_[count_++] = run;
    }
  }

  /// Sorts them, joins those that meet, and leaves out offset 0.
  void write(Run* slots) {
    const std::span<Run> runs(runs_.data(), count_);
    if (!std::ranges::is_sorted(runs, {}, &Run::begin)) std::ranges::sort(runs, {}, &Run::begin);
    int written = 0;
    for (std::size_t k = 0; k < count_;) {
      Run run = runs[k];
      for (++k; k < count_ && runs[k].begin <= run.end; ++k) run.end = std::max(run.end, runs[k].end);
      if (run.begin <= 0 && run.end > 0) {
        slots[++written] = {run.begin, 0};
        run.begin = 1;
      }
      slots[++written] = run;
    }
    slots->end = written;
  }

 private:
  std::array<Run, std::size_t{3} * kMostLanes> runs_;
  std::size_t count_ = 0;
};

/// The least and greatest offset that any grain of a block needs in one row.
struct Hull {
  Whole begin;
  Whole end;

  HWY_INLINE void widen(const std::int32_t* start, hn::Mask<Wholes> occupied, Whole first, Whole last) {
    begin =
        hn::IfThenElse(occupied, hn::Min(begin, hn::LoadU(kWholes, start - kCellsPerReach) - last), begin);
    end = hn::IfThenElse(occupied, hn::Max(end, hn::LoadU(kWholes, start + kCellsPerReach + 1) - first), end);
  }
  [[nodiscard]] HWY_INLINE Run run() const {
    return {hn::GetLane(hn::MinOfLanes(kWholes, begin)), hn::GetLane(hn::MaxOfLanes(kWholes, end))};
  }
};

/// Goes by cell and not by grain, since cells lie side by side and need no gathers.
HWY_INLINE std::array<Run, 3> hulls_of(const CellTable& table, Block block, int first_cell, int last_cell) {
  Hull below{all(std::numeric_limits<std::int32_t>::max()), all(std::numeric_limits<std::int32_t>::min())};
  Hull beside = below;
  Hull above = below;
  for (int cell = first_cell; cell <= last_cell; cell += static_cast<int>(hn::Lanes(kWholes))) {
    const std::int32_t* start = table.start + cell;
    const Whole first = hn::Max(hn::LoadU(kWholes, start), all(block.first));
    const Whole last = hn::Min(hn::LoadU(kWholes, start + 1) - all(1), all(block.last));
    const auto occupied = hn::Not(last < first);
    below.widen(start - table.row_cells, occupied, first, last);
    beside.widen(start, occupied, first, last);
    above.widen(start + table.row_cells, occupied, first, last);
  }
  return {below.run(), beside.run(), above.run()};
}

void add_each_window(const CellTable& table, Block block, int row, Found& found) {
  for (int grain = block.first; grain <= block.last; ++grain) {
    const std::int32_t* start = &table.start[table.cell[table.order[grain]] + row * table.row_cells];
    Run near{start[-kCellsPerReach] - grain, start[kCellsPerReach + 1] - grain};
    if (row == 0) near.begin = std::max(near.begin, -kWidestWindow / 2);
    near.end = std::min(near.end, near.begin + kWidestWindow);
    found.add(near);
  }
}

}  // namespace

void runs_of_blocks(CellTable table, int begin, int end, Run* slots) {
  const int lanes = static_cast<int>(hn::Lanes(kWholes));
  for (int index = begin; index < end; ++index) {
    const Block block{index * lanes, std::min((index + 1) * lanes, table.grains) - 1};
    const int first_cell = table.cell[table.order[block.first]];
    const int last_cell = table.cell[table.order[block.last]];
    const bool compact = last_cell - first_cell < kMostSmoothCells;
    const std::array<Run, 3> hulls =
        compact ? hulls_of(table, block, first_cell, last_cell) : std::array<Run, 3>{};
    Found found;
    for (int row = -1; row <= 1; ++row) {
      const Run hull = hulls[row + 1];
      if (compact && hull.end - hull.begin <= kWidestSmoothRun) {
        found.add(hull);
      } else {
        add_each_window(table, block, row, found);
      }
    }
    found.write(slots + index * run_slots(lanes));
  }
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(runs_of_blocks);

void find_runs(const CellTable& table, int begin, int end, Run* slots) {
  HWY_DYNAMIC_DISPATCH(runs_of_blocks)(table, begin, end, slots);
}

}  // namespace sandreel
#endif
