#pragma once

#include <vector>

#include "field/grid.hpp"
#include "field/stencils.hpp"

namespace sandreel {

/// Solves -div(w grad p) = source between closed sides, by multigrid, with cells of size 1.
class Poisson {
 public:
  explicit Poisson(Size size);

  /// Sets w to `weight`, kept within [min, 1].
  void set_weight(const Grid& weight, float min);

  /// To be filled, inside its border, with values that sum to 0.
  Grid& source() { return levels_.front().source; }

  /// Runs V-cycles from a pressure of 0. The result's border is mirrored.
  const Grid& solve(int cycles);

 private:
  struct Level {
    explicit Level(Size size);
    void smooth(int sweeps);

    Conductances faces;
    Grid source;
    Grid pressure;
    Grid spare;
    Grid residual;
  };

  /// Over the levels from `top` down.
  void cycle(std::size_t top, bool from_zero);

  /// Adds the next coarser level's pressure.
  void correct(std::size_t depth);

  std::vector<Level> levels_;
};

}  // namespace sandreel
