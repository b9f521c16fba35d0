#pragma once
// The colours that a look's palette, gradient and background come to.

#include <glm/vec3.hpp>

#include <array>
#include <cstdint>

#include "params/params.hpp"

namespace sandreel {

/// The colours of particles, from the darkest tone to the palest.
constexpr int kShades = 256;
using Shades = std::array<glm::vec3, kShades>;

/// Before any light or grade, as are the next two.
Shades shades_of(const Look& look);

/// The gradient as evenly spaced colours, and the colour of the wall, the paper or the lamp.
ColourList stops_of(const Look& look);
std::uint32_t ground_of(const Look& look);

/// The colour around a lightbox.
std::uint32_t surround_of(const Look& look);

/// Whether the particles are darker than their background, and not brighter.
bool darker_than_ground(const Look& look);

/// From and to a pixel of a ColourPicture.
inline glm::vec3 unpack(std::uint32_t colour) {
  return glm::vec3((colour >> 16U) & 255U, (colour >> 8U) & 255U, colour & 255U) * (1 / 255.F);
}
inline std::uint32_t pack(glm::vec3 colour) {
  const glm::uvec3 levels(colour * 255.F + 0.5F);
  return 0xFF000000U | levels.r << 16U | levels.g << 8U | levels.b;
}

}  // namespace sandreel
