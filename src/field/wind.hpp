#pragma once

#include "field/grid.hpp"
#include "field/poisson.hpp"

namespace sandreel {

/// Finds the pressure whose downhill flow carries sand from where there is too much to where there is too
/// little: a linearised optimal transport. Minus its gradient is the displacement, in cells.
class Wind {
 public:
  explicit Wind(Size grid) : poisson_(grid), weight_(grid), still_(grid) {}

  /// `density` is 1 where sand is packed, and `cover` is 1 where it is wanted. Empty space conducts the flow
  /// only `leak` times as well as sand, so that a thin stream must cross a gap fast.
  const Grid& pressure(const Grid& density, const Grid& cover, float leak);

  /// The pressure when there is no wind.
  [[nodiscard]] const Grid& still() const { return still_; }

 private:
  Poisson poisson_;

  Grid weight_;
  Grid still_;
};

}  // namespace sandreel
