#pragma once

#include "draw/lit_sprites.hpp"
#include "draw/sprites.hpp"

namespace sandreel {

/// Draws scenes with no background, on the CPU. Each is drawn twice: for its colours over nothing, and for
/// what it hides. Shadows and blur are then in the alpha, and the colours are not multiplied by it.
class CutoutRenderer {
 public:
  void draw(const Scene& scene, ColourPicture& target);

 private:
  void draw_flat(const Scene& scene, ColourPicture& target);
  void draw_lit(const Scene& scene, ColourPicture& target);

  SpriteBatch flat_;
  LitSprites lit_;
  ColourPicture second_;
};

}  // namespace sandreel
