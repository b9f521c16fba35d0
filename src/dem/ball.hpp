#pragma once

#include "dem/forces.hpp"
#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/ball.glsl"

}  // namespace sandreel
