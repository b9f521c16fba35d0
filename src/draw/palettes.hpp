#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "params/colours.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// A tone that was stored in a byte gets that byte's shade, however it is rounded.
inline int shade_index(float tone) { return static_cast<int>(tone * (kShades - 1) + 0.001F); }

/// Whether flat particles are drawn darker than their background, and not brighter.
bool darker_than_ground(const Look& look);

/// What is seen around the picture.
glm::vec3 background_colour(const Look& look);

/// From a visible colour to its value in a flat batch, which may be a negative.
inline glm::vec3 drawn_colour(glm::vec3 colour, bool negative) { return negative ? 1.F - colour : colour; }

/// A sample of the colours that pixels take under this look, or none if they depend on the video.
std::vector<std::uint32_t> gamut_of(const Look& look);

}  // namespace sandreel
