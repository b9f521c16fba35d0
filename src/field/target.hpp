#pragma once

#include "field/grid.hpp"
#include "support/picture.hpp"

namespace sandreel {

struct Binarising {
  float threshold = 0.5F;
  bool invert = false;

  bool operator==(const Binarising&) const = default;
};

/// 1 where the picture is to be filled and 0 elsewhere. The grid's rows run bottom to top.
Grid binarise(const GreyPicture& picture, Binarising rule);

/// What one picture asks of the particles, on the grid of the forces.
struct Target {
  Grid cover;             ///< The share of each cell that is white.
  Grid distance;          ///< Signed distance from the outline, in picture heights, negative inside.
  float white_share = 0;  ///< Of the whole picture.
};

Target make_target(const GreyPicture& picture, Binarising rule, Size grid);

/// Asks for nothing.
Target empty_target(Size grid);

/// Cross-fades two targets of one size into `result`: `share` runs from 0 at `from` to 1 at `to`.
void blend(const Target& from, const Target& to, float share, Target& result);

}  // namespace sandreel
