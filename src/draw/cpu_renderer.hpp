#pragma once

#include "draw/sprites.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// The part of a picture that a scene is drawn on.
struct Canvas {
  std::uint32_t* origin;  ///< Its upper left pixel.
  std::ptrdiff_t stride;
  int width;
};

/// Draws the scene in the middle of `picture`, which is at least as large, on its background.
void rasterise(const Scene& scene, ColourPicture& picture);

}  // namespace sandreel
