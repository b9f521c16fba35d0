#pragma once

#include "gpu/pool.hpp"

namespace sandreel::gpu {

/// Where neighbours are looked for: each has its own in the nine cells around it.
struct NearGrid {
  glm::vec2 origin{};
  glm::vec2 box{};
  float cell = 0;
};

/// Orders and picks the pool's slots. A sort leaves `order` and `starts`, as shaders/compute/sorted.glsl
/// says.
class Sorter {
 public:
  Sorter(Compute& compute, const Pool& pool);

  /// Comes before the kernel that fills `tallies`.
  void prepare(int bins);

  /// Leaves the sum of the tallies before each bin in `starts`.
  void scan();

  /// By the bins in `keys`. `again` says that the slots are those of the last sort.
  void sort(bool again = false);

  /// Sorts the slots that have one of these states by their cells.
  void sort_by_cell(int states, const NearGrid& grid, bool again = false);

  /// Runs a kernel for each entry of the last sort.
  void run_sorted(std::string_view kernel, Settings settings = {}) {
    compute_.run_counted(kernel, "order", pool_.room(), settings);
  }

  /// Finds `counts.threshold`: at most `counts.to_pick` of so many `keys` are above it.
  void select(int key_count);

 private:
  Compute& compute_;
  const Pool& pool_;
  int runs_ = 0;  ///< Invocations of a scan.
};

}  // namespace sandreel::gpu
