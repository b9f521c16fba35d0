#pragma once

#include <span>

#include "field/grid.hpp"

namespace sandreel {

/// Spreads an amount bilinearly over the four cells nearest to a position, which lies between (0, 0) and
/// `box`. What falls in the border is for `Grid::fold_border`.
void splat(glm::vec2 position, float amount, glm::vec2 box, Grid& density);

/// The same for many. It is quickest if they are nearly in order of y. The sums do not depend on the threads.
void splat(std::span<const float> x, std::span<const float> y, std::span<const float> amount, glm::vec2 box,
           Grid& density);

}  // namespace sandreel
