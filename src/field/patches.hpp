#pragma once
// A picture's colours at a few places, which is enough to tell what it shows.

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <vector>

#include "support/picture.hpp"

namespace sandreel {

/// Of 4 by 4 pixels.
struct Patch {
  glm::vec2 place;   ///< From (0, 0) at the top left to (1, 1).
  glm::vec3 colour;  ///< Their mean, from 0 to 1.
  float roughness;   ///< How far the means of its quarters differ, in any channel.
};

/// An even lattice of `count`, over all but `margins` pixels at each side, and above and below.
/// There are none if no patch fits.
std::vector<Patch> patches_of(const ColourPicture& picture, glm::ivec2 margins, Size count);

/// Channel by channel. There must be some.
glm::vec3 median_of(std::vector<glm::vec3> colours);

/// Its strongest channel, and how far the weakest is below that.
inline float level_of(glm::vec3 colour) { return std::max({colour.r, colour.g, colour.b}); }
inline float chroma_of(glm::vec3 colour) { return level_of(colour) + level_of(-colour); }

}  // namespace sandreel
