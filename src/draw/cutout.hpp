#pragma once

#include "draw/rasteriser.hpp"
#include "draw/renderer.hpp"
#include "draw/sprites.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Draws scenes with no background, on the CPU. Each is drawn twice: for its colours over nothing, and for
/// its matte. Shadows and blur are then in the alpha, and the colours are not multiplied by it.
class CutoutRenderer {
 public:
  void draw(const Scene& scene, ColourPicture& target);

 private:
  BatchBuilder builder_;
  Rasteriser rasteriser_;
  ColourPicture matte_;
};

}  // namespace sandreel
