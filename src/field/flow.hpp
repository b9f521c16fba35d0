#pragma once

#include <optional>
#include <vector>

#include "field/grid.hpp"

namespace sandreel {

/// A picture's brightness from 0 to 1, at the sizes that `flow_between` compares, the finest first.
using FlowPyramid = std::vector<Grid>;

FlowPyramid flow_pyramid(const GreyPicture& picture, float aspect);

/// The size of a flow in a picture of this shape.
Size flow_grid(float aspect);

/// The optical flow: how many heights the picture moves at each place, halfway between two frames. There is
/// none across a cut.
std::optional<VectorField> flow_between(const FlowPyramid& from, const FlowPyramid& to, float aspect);

/// By how much the brightness changes around a place, beyond what the `flow` between the two explains.
float change_at(glm::vec2 place, const FlowPyramid& from, const FlowPyramid& to, const VectorField& flow,
                float aspect);

}  // namespace sandreel
