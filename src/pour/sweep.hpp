#pragma once

#include "population/population.hpp"
#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/sweep.glsl"

}  // namespace sandreel
