#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <vector>

#include "params/colours.hpp"
#include "params/params.hpp"

namespace sandreel {

/// What is seen around the picture.
glm::vec3 background_colour(const Look& look);

/// A sample of the colours that pixels take under this look, or none if they depend on the video.
std::vector<std::uint32_t> gamut_of(const Look& look);

}  // namespace sandreel
