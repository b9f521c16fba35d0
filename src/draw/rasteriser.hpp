#pragma once

#include "draw/sprites.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// The part of a picture that a batch is drawn on.
struct Canvas {
  std::uint32_t* origin;  ///< Its upper left pixel.
  std::ptrdiff_t stride;
  int width;
};

/// Draws the batch in the middle of `picture`, which is at least as large, on its background.
void rasterise(const SpriteBatch& batch, ColourPicture& picture);

}  // namespace sandreel
