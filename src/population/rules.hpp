#pragma once
// What the population has in common on the CPU and on the GPU.

#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/kicks.glsl"
#include "shaders/rules/population.glsl"

}  // namespace sandreel
