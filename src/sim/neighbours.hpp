#pragma once

#include <cstdint>
#include <vector>

#include "sim/cell_sort.hpp"
#include "sim/grains.hpp"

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

/// The grains must be as the sort left them, and its reach must cover every neighbour.
void find_neighbours(const Grains& grains, const CellTable& cells, Nearness nearness, int patch,
                     NeighbourList& list);

}  // namespace sandreel
