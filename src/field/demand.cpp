#include "field/demand.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "field/stencils.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {
constexpr float kDemandCells = 96 * 72;
}

Size demand_grid(float aspect) {
  const float rows = std::sqrt(kDemandCells / aspect);
  return {round_to_int(rows * aspect), round_to_int(rows)};
}

Grid demand_between(const Target& from, const Target& to) {
  assert(from.cover.size() == to.cover.size());
  const auto beyond_reach = [](float distance) { return std::clamp(distance / kHoldReach - 0.5F, 0.F, 1.F); };
  Grid amount(to.cover.size());
  float needed = (to.white_fraction - from.white_fraction) * to_float(amount.size().area());
  for (int y = 0; y < amount.height(); ++y) {
    for (int x = 0; x < amount.width(); ++x) {
      const float growth = to.cover.row(y)[x] - from.cover.row(y)[x];
      needed += std::max(-growth, 0.F) * beyond_reach(to.distance.row(y)[x]);
      // It goes where the picture grows, and most of all far from any sand.
      amount.row(y)[x] = std::max(growth, 0.F) * (1 + beyond_reach(from.distance.row(y)[x]));
    }
  }
  const float scale = std::max(needed, 0.F) / std::max(stencils().sum(amount), 1e-6F);
  stencils().combine(amount, scale, amount, 0, amount);
  return amount;
}

}  // namespace sandreel
