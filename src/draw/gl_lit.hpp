#pragma once

#include "draw/gl_objects.hpp"
#include "draw/lit_sprites.hpp"

namespace sandreel {

/// Draws a LitBatch by OpenGL: the sprites into a buffer of linear light, and then that over the backdrop.
class GlLit {
 public:
  GlLit();

  /// Into the bound framebuffer, with the batch's lower left corner at `corner`.
  void draw(const LitBatch& batch, glm::ivec2 corner);

 private:
  void draw_sprites(const LitBatch& batch);

  GlProgram sprite_program_{"lit"};
  GlProgram develop_program_{"develop"};
  GlVertexArray layout_;
  GlVertexArray no_layout_;
  GlBuffer sprites_;
  GlTexture light_;
  GlFramebuffer framebuffer_;
  GlTexture backdrop_;
  Size size_;
};

}  // namespace sandreel
