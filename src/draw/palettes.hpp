#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "params/params.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// The colours of particles, from the darkest tone to the palest.
constexpr int kShades = 256;
using Shades = std::array<glm::vec3, kShades>;

/// A tone that was stored in a byte gets that byte's shade, however it is rounded.
inline int shade_index(float tone) { return static_cast<int>(tone * (kShades - 1) + 0.001F); }

/// Before any light or grade, as are the next two.
Shades shades_of(const Look& look);

/// The gradient as evenly spaced colours, and the colour of the wall, the paper or the lamp.
ColourList stops_of(const Look& look);
std::uint32_t ground_of(const Look& look);

/// Whether flat particles are drawn darker than their background, and not brighter.
bool darker_than_ground(const Look& look);

/// What is seen around the picture.
glm::vec3 background_colour(const Look& look);

/// From a visible colour to its value in a flat batch, which may be a negative.
inline glm::vec3 drawn_colour(glm::vec3 colour, bool negative) { return negative ? 1.F - colour : colour; }

/// A sample of the colours that pixels take under this look, or none if they depend on the video.
std::vector<std::uint32_t> gamut_of(const Look& look);

/// From and to a pixel of a ColourPicture.
inline glm::vec3 unpack(std::uint32_t colour) {
  return glm::vec3((colour >> 16U) & 255U, (colour >> 8U) & 255U, colour & 255U) * (1 / 255.F);
}
inline std::uint32_t pack(glm::vec3 colour) {
  const glm::uvec3 levels(colour * 255.F + 0.5F);
  return 0xFF000000U | levels.r << 16U | levels.g << 8U | levels.b;
}

}  // namespace sandreel
