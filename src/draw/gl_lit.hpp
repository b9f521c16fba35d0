#pragma once

#include "draw/device_scene.hpp"
#include "draw/lit_sprites.hpp"
#include "opengl/objects.hpp"

namespace sandreel {

/// Draws a LitBatch by OpenGL: the sprites into a buffer of linear light, and then that over the backdrop.
class GlLit {
 public:
  GlLit();

  /// Into the bound framebuffer, with the batch's lower left corner at `corner`.
  void draw(const LitBatch& batch, glm::ivec2 corner);

  /// The same for particles that are on the GPU.
  void draw(const Scene& scene, DeviceScene& device, glm::ivec2 corner);

 private:
  /// Returns the framebuffer that was bound.
  GLint begin(Size size, bool absorbing);

  /// For the sprites in the bound array buffer, from so many bytes on.
  void prepare_sprites(std::size_t first, bool absorbing);
  void develop(const Backdrop& backdrop, bool absorbing, GLint target, glm::ivec2 corner);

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
