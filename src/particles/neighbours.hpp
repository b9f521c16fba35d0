#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "particles/cell_sort.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// A grain has about 4 others near it in each of 3 rows. It is checked against no more than this in a
/// row, which bounds the cost when thousands are crushed into one spot.
constexpr int kWidestWindow = 32;
constexpr int kMostOffsets = 3 * kMostLanes * kWidestWindow;

/// The grains' `x` must be padded with this, where lanes beyond the first and last find no neighbour.
constexpr float kFarAway = 1e12F;

/// Two grains are neighbours if they are closer than `scale` times the sum of their radii, plus `skin`.
struct Nearness {
  float scale = 1;
  float skin = 0;
};

/// For each block of `kernel_lanes()` grains of one patch, in turn: a count, and then so many ascending
/// indices. Each index begins a vector of grains in which some lane holds a neighbour of that lane of
/// the block. What follows the last block means nothing.
using NeighbourList = std::vector<std::int32_t>;

/// Reads one block's indices, and moves on to the next block.
inline std::span<const std::int32_t> take_block(const std::int32_t*& list) {
  const std::span others(list + 1, static_cast<std::size_t>(*list));
  list += 1 + others.size();
  return others;
}

/// The grains must be as the sort left them, and its reach must cover every neighbour.
void find_neighbours(const Grains& grains, const CellTable& cells, Nearness nearness, int patch,
                     NeighbourList& list);

/// With no search: every other one of so many grains.
void list_everyone(int grains, int patch, NeighbourList& list);

}  // namespace sandreel
