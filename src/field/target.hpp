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

/// How brightness becomes density.
struct Toning {
  float dark = 0;  ///< The brightnesses that count as black and as white.
  float light = 1;
  float floor = 0;  ///< The density in black.
  bool invert = false;

  bool operator==(const Toning&) const = default;
};

/// A target that has no outline, and asks for particles as densely as the picture is bright.
Target make_target(const GreyPicture& picture, Toning rule, Size grid);

/// Asks for nothing.
Target empty_target(Size grid);

/// Cross-fades two targets of one size into `result`: `share` runs from 0 at `from` to 1 at `to`.
void blend(const Target& from, const Target& to, float share, Target& result);

}  // namespace sandreel
