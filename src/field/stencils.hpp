#pragma once

#include "field/grid.hpp"
#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/fields.glsl"

/// The operator -div(w grad p) with closed sides: how freely each face of a cell conducts.
struct Conductances {
  Grid west;  ///< The east face is the west face of the next cell.
  Grid south;
  Grid step;  ///< The damped Jacobi step: a constant over the sum of the four faces.
};

/// Loops over whole grids, compiled for each instruction set. A result may be an input only in `combine`.
struct Stencils {
  float (*sum)(const Grid& values);

  /// The sum of each value times its cell's distance, where that is positive.
  float (*sum_outside)(const Grid& values, const Grid& distance);

  /// result = a_weight a + b_weight b, the border included.
  void (*combine)(const Grid& a, float a_weight, const Grid& b, float b_weight, Grid& result);

  /// Blurs by 0.7 cell. The source's border must be mirrored.
  void (*blur)(const Grid& source, Grid& result);

  /// `combine` and then `blur`, in one pass. It takes no notice of the borders.
  void (*blur_mix)(const Grid& a, float a_weight, const Grid& b, float b_weight, Grid& result);

  /// Each face gets the mean of its two cells, kept within [min, 1].
  void (*set_faces)(const Grid& weight, float min, Conductances& result);
  void (*set_step)(Conductances& faces);

  /// One Jacobi sweep from a pressure of 0, and one from any pressure.
  void (*first_sweep)(const Conductances& faces, const Grid& source, Grid& result);
  void (*sweep)(const Conductances& faces, const Grid& source, const Grid& pressure, Grid& result);

  void (*residual)(const Conductances& faces, const Grid& source, const Grid& pressure, Grid& result);

  /// Sums blocks of 2x2 cells. The fine grid's border must be 0.
  void (*restrict_sum)(const Grid& fine, Grid& coarse);
  void (*restrict_faces)(const Conductances& fine, Conductances& coarse);

  /// Adds the bilinear interpolation of `coarse`, whose border must be mirrored.
  void (*prolong_add)(const Grid& coarse, Grid& fine);

  /// damping wind - boundary min(distance, reach) grad distance. Both borders must be mirrored.
  /// `cell` is the size of one, in picture heights.
  void (*drive)(const Grid& pressure, const Grid& distance, glm::vec2 cell, const DriveRule& rule,
                VectorField& result);
};

/// The versions for the best instruction set of this processor.
const Stencils& stencils();

}  // namespace sandreel
