#pragma once

#include <glm/vec3.hpp>

#include "source/source.hpp"

namespace sandreel {

/// The frame with its bars and a ground of this colour made transparent. A strong colour takes its shadows
/// with it, and its spill is taken off the outline. The figure's dark colours are raised. It is the same
/// frame if next to none of it is ground.
Frame without_ground(const Frame& frame, glm::vec3 ground);

/// Whether both are strong colours, of much the same hue.
bool same_hue(glm::vec3 one, glm::vec3 other);

}  // namespace sandreel
