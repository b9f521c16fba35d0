#pragma once
// Lets C++ compile the files of shaders/rules, which the GPU's kernels include too. They stand in a namespace
// or in a struct.

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>

#include "support/numeric.hpp"

#define CONST static constexpr
#define SHARED [[gnu::always_inline]] inline
#define REF(Type) const Type&
#define INOUT(Type) Type&
#define INITIALLY(value) = value
#define UNIFORM_STRUCT struct alignas(16)  // as std140 lays it out, if its vec2 members come first
#define PURE const                         // only in a struct

namespace sandreel {

using Id = std::uint64_t;  // on the GPU, its low word
using uint = std::uint32_t;
using glm::abs, glm::clamp, glm::floor, glm::fract, glm::max, glm::min, glm::mix;
using glm::cos, glm::exp, glm::log, glm::pow, glm::sin, glm::sqrt;
using glm::distance, glm::dot, glm::length, glm::normalize, glm::reflect;
using glm::vec2, glm::vec3, glm::vec4;

/// Comparing a point with its own clamp would not do: a compiler may work a sum out twice, and fuse only one.
[[gnu::always_inline]] inline bool is_within(vec2 at, vec2 least, vec2 most) {
  return at.x >= least.x && at.y >= least.y && at.x <= most.x && at.y <= most.y;
}

}  // namespace sandreel
