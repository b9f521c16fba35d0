#pragma once
// What the pour has in common on the CPU and on the GPU.

#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/pour.glsl"

}  // namespace sandreel
