#pragma once

#include <span>
#include <vector>

#include "field/grid.hpp"

namespace sandreel {

/// A grid at ever wider blurs, each on half as many cells across as the last.
class Pyramid {
 public:
  /// The blur of level 0, as a Gaussian's sigma in cells. That of each further level is about twice the last.
  static constexpr float kFirstBlur = 0.85F;

  /// The level whose blur is nearest to so many cells.
  static int level_for(float sigma);

  /// The source's border is mirrored.
  void build(Grid& source, int levels);

  /// The sum of the levels, each times its weight, on the source's grid. Its border is mirrored.
  void sum(std::span<const float> weights, Grid& result);

  /// One level alone, likewise.
  void blurred(int level, Grid& result);

 private:
  std::vector<Grid> levels_;
  std::vector<Grid> spares_;
};

}  // namespace sandreel
