#pragma once
// What the fields have in common on the CPU and on the GPU.

#include "support/glsl.hpp"

namespace sandreel {

#include "shaders/rules/fields.glsl"

}  // namespace sandreel
