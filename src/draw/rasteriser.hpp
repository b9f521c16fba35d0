#pragma once

#include <cstdint>
#include <vector>

#include "draw/batch.hpp"
#include "draw/tiles.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Draws batches on the CPU, as the shaders do.
class Rasteriser {
 public:
  /// Draws in the middle of the picture, and fills the rest with the background.
  void draw(const Batch& batch, ColourPicture& picture);

 private:
  void draw_lit_tiles(const Batch& batch, std::uint32_t* pixels, int stride);

  Tiles tiles_;

  /// The wall's shading at each pixel, which holds until the camera or the sun moves.
  std::vector<float> wall_;
  Size wall_size_;
  Material wall_material_{};
};

}  // namespace sandreel
