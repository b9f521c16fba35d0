#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "particles/column.hpp"

namespace sandreel {

/// The neighbours of one patch, for every law but the plain linear one. Such a contact is costly, so it is
/// listed only under the earlier of its grains, and acts on both.
struct PairList {
  /// The first of a block of grains, and of a vector of their neighbours.
  struct Pair {
    std::int32_t own;
    std::int32_t other;
  };

  std::vector<Pair> pairs;
  int furthest = 0;  ///< The most that `other` exceeds `own` by.

  /// A bit for each pair that was within range in the last step. Only those have springs.
  std::vector<std::uint64_t> near_pairs;
  std::vector<std::uint8_t> near_sides;  ///< The same, for each block and the four sides of the box.

  /// The friction springs stay here, where they need no search, until the grains are sorted or edited. Each
  /// pair, and then each side of each block, has a vector against sliding, and perhaps one against rolling.
  std::vector<float, CacheLineAllocator<float>> springs;
  bool stepped = false;  ///< Until then, the springs are still in the grains' ContactMemory.
};

/// The sums of what pairs do to each grain. They are 0 between steps.
struct PairLoads {
  Column<float> x, y, torque, contacts;
};

/// Patches are taken in strips, which add to these two by turns. A strip is so long that its pairs reach no
/// further than the next, so no two threads add to one number, and no result depends on the threads.
using AlternateLoads = std::array<PairLoads, 2>;

}  // namespace sandreel
