#pragma once

#include "draw/batch.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Draws the batch in the middle of `picture`, which is at least as large, with its background around it.
void rasterise(const Batch& batch, ColourPicture& picture);

}  // namespace sandreel
