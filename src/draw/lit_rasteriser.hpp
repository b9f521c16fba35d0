#pragma once

#include "draw/lit_sprites.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Draws the batch in the middle of the picture, which must be large enough, and leaves the rest as it is.
void rasterise(const LitBatch& batch, ColourPicture& picture);

}  // namespace sandreel
