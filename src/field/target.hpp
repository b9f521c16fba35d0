#pragma once

#include "field/grid.hpp"
#include "support/picture.hpp"

namespace sandreel {

struct ThresholdRule {
  float threshold = 0.5F;
  bool invert = false;

  bool operator==(const ThresholdRule&) const = default;
};

/// 1 where the picture is to be filled and 0 elsewhere. The grid's rows run bottom to top.
Grid binarise(const GreyPicture& picture, ThresholdRule rule);

/// Where one picture wants the particles, on the grid of the forces.
struct Target {
  Grid cover;                ///< The fraction of each cell that is white.
  Grid distance;             ///< Signed distance from the outline, in picture heights, negative inside.
  float white_fraction = 0;  ///< Of the whole picture.
};

Target make_target(const GreyPicture& picture, ThresholdRule rule, Size grid);

/// Cheaper, since its distances are found on the grid itself, to within a cell.
Target make_rough_target(const GreyPicture& picture, ThresholdRule rule, Size grid);

/// How brightness becomes density.
struct ToneRule {
  float dark = 0;  ///< The brightnesses that count as black and as white.
  float light = 1;
  float floor = 0;  ///< The density in black.
  bool invert = false;
  float curve = 1;
  float local_contrast = 0;

  bool operator==(const ToneRule&) const = default;
};

/// A target with no outline, whose density follows the picture's brightness.
Target make_target(const GreyPicture& picture, ToneRule rule, Size grid);

/// The same, within an outline.
Target make_target(const GreyPicture& picture, ToneRule rule, Target outline);

/// A target that wants no particles.
Target empty_target(Size grid);

/// Cross-fades two targets of one size into `result`: `fraction` runs from 0 at `from` to 1 at `to`.
void blend(const Target& from, const Target& to, float fraction, Target& result);

}  // namespace sandreel
