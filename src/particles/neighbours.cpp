#include "particles/neighbours.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <limits>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "particles/neighbours.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set

#include "particles/neighbours_inl.hpp"
#include "particles/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

constexpr std::size_t kMaxWindows = std::size_t{3} * kMaxLanes;

// A block that spans more cells, or needs more than one window's offsets in a row, lies along a ragged edge.
constexpr int kMaxSmoothCells = 256;

/// The index offsets [begin, end).
struct Run {
  std::int32_t begin;
  std::int32_t end;
};

struct Block {
  int first;
  int last;
};

/// The offsets at which a block may have neighbours.
class Candidates {
 public:
  void add(Run run) {
    if (run.begin >= run.end) return;
    assert(count_ < runs_.size());
    if (count_ > 0 && run.begin <= runs_[count_ - 1].end && runs_[count_ - 1].begin <= run.end) {
      Run& latest = runs_[count_ - 1];
      latest = {std::min(latest.begin, run.begin), std::max(latest.end, run.end)};
    } else {
      runs_[count_++] = run;
    }
  }

  /// They may overlap.
  std::span<const Run> in_order() {
    const std::span<Run> runs(runs_.data(), count_);
    if (!std::ranges::is_sorted(runs, {}, &Run::begin)) std::ranges::sort(runs, {}, &Run::begin);
    return runs;
  }

 private:
  std::array<Run, kMaxWindows> runs_;
  std::size_t count_ = 0;
};

/// The range of offsets that any particle of a block needs in one row.
struct Hull {
  IntVec begin;
  IntVec end;

  HWY_INLINE void widen(const std::int32_t* start, hn::Mask<Ints> occupied, IntVec first, IntVec last) {
    begin = hn::IfThenElse(occupied, hn::Min(begin, load(start - kCellsPerReach) - last), begin);
    end = hn::IfThenElse(occupied, hn::Max(end, load(start + kCellsPerReach + 1) - first), end);
  }
  [[nodiscard]] HWY_INLINE Run run() const {
    return {hn::GetLane(hn::MinOfLanes(kInts, begin)), hn::GetLane(hn::MaxOfLanes(kInts, end))};
  }
};

/// Goes by cell and not by particle, since cells lie side by side and need no gathers.
HWY_INLINE std::array<Run, 3> hulls_of(const CellTable& table, Block block, int first_cell, int last_cell) {
  Hull below{broadcast_int(std::numeric_limits<std::int32_t>::max()),
             broadcast_int(std::numeric_limits<std::int32_t>::min())};
  Hull beside = below;
  Hull above = below;
  for (int cell = first_cell; cell <= last_cell; cell += lanes()) {
    const std::int32_t* start = table.start + cell;
    const IntVec first = hn::Max(load(start), broadcast_int(block.first));
    const IntVec last = hn::Min(load(start + 1) - broadcast_int(1), broadcast_int(block.last));
    const auto occupied = hn::Not(last < first);
    below.widen(start - table.row_cells, occupied, first, last);
    beside.widen(start, occupied, first, last);
    above.widen(start + table.row_cells, occupied, first, last);
  }
  return {below.run(), beside.run(), above.run()};
}

/// Returns whether every window was whole.
bool add_each_window(const CellTable& table, Block block, int row, Candidates& candidates) {
  bool whole = true;
  for (int particle = block.first; particle <= block.last; ++particle) {
    const std::int32_t* start = &table.start[table.cell_of(particle) + row * table.row_cells];
    Run near{start[-kCellsPerReach] - particle, start[kCellsPerReach + 1] - particle};
    if (near.end - near.begin > kWidestWindow) {
      const int middle = row == 0 ? 0 : (start[0] + start[1]) / 2 - particle;
      near.begin = std::clamp(middle - kWidestWindow / 2, near.begin, near.end - kWidestWindow);
      near.end = near.begin + kWidestWindow;
      whole = false;
    }
    candidates.add(near);
  }
  return whole;
}

HWY_INLINE bool find_candidates(const CellTable& table, Block block, int first_row, Candidates& candidates) {
  const int first_cell = table.cell_of(block.first);
  const int last_cell = table.cell_of(block.last);
  const bool compact = last_cell - first_cell < kMaxSmoothCells;
  const std::array<Run, 3> hulls =
      compact ? hulls_of(table, block, first_cell, last_cell) : std::array<Run, 3>{};
  bool whole = true;
  for (int row = first_row; row <= 1; ++row) {
    const Run hull = hulls[row + 1];
    if (compact && hull.end - hull.begin <= kWidestWindow) {
      candidates.add(hull);
    } else {
      whole = add_each_window(table, block, row, candidates) && whole;
    }
  }
  return whole;
}

/// Writes the index that each offset leads to, once, without the block's own and any before `least`. Returns
/// how many.
HWY_INLINE std::size_t expand_runs(std::span<const Run> runs, int block, int least, std::int32_t* indices) {
  std::size_t count = 0;
  // Whole vectors are written, so that the usual run takes no loop.
  const auto write = [&](int begin, int end) HWY_ATTR {
    int index = begin;
    do {
      hn::StoreU(hn::Iota(kInts, 0) + broadcast_int(index), kInts, indices + count + (index - begin));
      index += lanes();
    } while (index < end);
    count += std::max(end - begin, 0);
  };
  int written = least;
  for (const Run run : runs) {
    int begin = std::max(written, block + run.begin);
    if (begin <= block && run.end > 0) {
      write(begin, block);
      begin = block + 1;
    }
    write(begin, block + run.end);
    written = std::max(written, block + run.end);
  }
  return count;
}

bool list_patch(const Particles& particles, CellTable table, Cutoff cutoff, int patch, NeighbourList& list) {
  const int end = std::min((patch + 1) * kPatchSize, particles.size());
  std::array<std::int32_t, kMaxOffsets + kMaxLanes> others;
  std::size_t used = 0;
  bool whole = true;
  for (int first = patch * kPatchSize; first < end; first += lanes()) {
    Candidates candidates;
    whole = find_candidates(table, {first, std::min(first + lanes(), end) - 1}, cutoff.later_only ? 0 : -1,
                            candidates) &&
            whole;
    const std::size_t count =
        expand_runs(candidates.in_order(), first, cutoff.later_only ? first + 1 : -kMaxLanes, others.data());
    assert(count <= kMaxOffsets);
    if (list.size() <= used + count) list.resize(used + count + 1);
    list[used] = keep_neighbours(particles, cutoff, first, {others.data(), count}, &list[used] + 1);
    used += 1 + list[used];
  }
  return whole;
}

void list_all(int particles, int patch, NeighbourList& list) {
  list.clear();
  for (int first = patch * kPatchSize; first < std::min((patch + 1) * kPatchSize, particles);
       first += lanes()) {
    list.push_back(particles + lanes() - 2);
    for (int other = 1 - lanes(); other < particles; ++other) {
      if (other != first) list.push_back(other);
    }
  }
}

}  // namespace
}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(list_patch);
HWY_EXPORT(list_all);

bool find_neighbours(const Particles& particles, const CellTable& cells, Cutoff cutoff, int patch,
                     NeighbourList& list) {
  assert(patch >= 0 && patch < patches_of(particles.size()));
  assert(particles.x.data()[-1] == kFarAway && particles.x.data()[particles.size()] == kFarAway);
  return HWY_DYNAMIC_DISPATCH(list_patch)(particles, cells, cutoff, patch, list);
}

void list_all_pairs(int particles, int patch, NeighbourList& list) {
  HWY_DYNAMIC_DISPATCH(list_all)(particles, patch, list);
}

}  // namespace sandreel
#endif
