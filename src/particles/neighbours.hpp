#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "particles/cell_sort.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// A particle has about 4 others near it in each of 3 rows. It is checked against no more than this in a row,
/// which bounds the cost when thousands are crushed into one spot.
constexpr int kWidestWindow = 32;
constexpr int kMaxOffsets = 3 * kMaxLanes * kWidestWindow;

/// The particles' `x` must be padded with this, where lanes beyond the first and last find no neighbour.
constexpr float kFarAway = 1e12F;

/// Two particles are neighbours if they are closer than `scale` times the sum of their radii, plus `skin`.
struct Cutoff {
  float scale = 1;
  float skin = 0;
  bool later_only = false;  ///< Lists each pair once, under the earlier of the two.
};

/// For each block of `kernel_lanes()` particles of one patch, in turn: a count, and then so many ascending
/// indices. Each index begins a vector of particles in which some lane holds a neighbour of that lane of the
/// block. What follows the last block means nothing.
using NeighbourList = std::vector<std::int32_t>;

/// Reads one block's indices, and moves on to the next block.
inline std::span<const std::int32_t> take_block(const std::int32_t*& list) {
  const std::span others(list + 1, static_cast<std::size_t>(*list));
  list += 1 + others.size();
  return others;
}

/// The particles must be as the sort left them, and its reach must cover every neighbour. Returns false if
/// they stand so densely that some may have been missed.
bool find_neighbours(const Particles& particles, const CellTable& cells, Cutoff cutoff, int patch,
                     NeighbourList& list);

/// With no search: lists every particle as a neighbour of every other.
void list_all_pairs(int particles, int patch, NeighbourList& list);

}  // namespace sandreel
