#pragma once

#include <glm/vec2.hpp>

#include <span>

#include "field/grid.hpp"

namespace sandreel {

/// Shares each amount among the four cells nearest to its position, and adds it to them.
/// Positions lie between (0, 0) and `box`. What falls in the border is for `Grid::fold_border`.
void splat(std::span<const float> x, std::span<const float> y, std::span<const float> amount, glm::vec2 box,
           Grid& density);

}  // namespace sandreel
