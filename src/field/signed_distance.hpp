#pragma once

#include "field/grid.hpp"

namespace sandreel {

/// The exact Euclidean signed distance of a mask of 0s and 1s, in cells, negative in the 1s: from each
/// cell's centre to the nearest centre of the other colour, less half a cell, so that it is 0 on the
/// outline. In a mask of one colour its size is width + height everywhere.
Grid signed_distance(const Grid& mask);

}  // namespace sandreel
