#pragma once

#include <glm/vec2.hpp>

#include "draw/gl_object.hpp"
#include "draw/sprites.hpp"

namespace sandreel {

/// Draws a scene as instanced sprites. It needs a current OpenGL 3.3 context for all its life.
class GlRenderer {
 public:
  GlRenderer();

  /// Draws into the bound framebuffer, with the scene's lower left corner at `corner`.
  void draw(const Scene& scene, glm::ivec2 corner) const;

 private:
  GlProgram program_{"grain"};
  GlVertexArray layout_;
  GlBuffer sprites_;
};

/// Fills the bound framebuffer with one colour.
void clear_framebuffer(glm::vec3 colour);

}  // namespace sandreel
