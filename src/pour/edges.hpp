#pragma once

#include <glm/vec2.hpp>

#include "field/target.hpp"
#include "snapshot/stage.hpp"

namespace sandreel {

/// How far in from the picture's sides, and from its top and bottom, poured sand crumbles. It is 0 where the
/// frame hides that edge.
glm::vec2 fray_depths(const Stage& frame);

/// Of those depths, for tones and dye. They reach the edges, so deep fraying would take much of the picture.
constexpr float kShallowFraying = 0.25F;

/// Wears a target away towards the edges of its picture, so that no shape ends in a straight line there. The
/// ragged outline drifts with the `time` of the frame.
void fray(glm::vec2 depths, double time, Target& target);

}  // namespace sandreel
