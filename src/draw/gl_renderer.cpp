#include "draw/gl_renderer.hpp"

#include <cstddef>

#include "support/numeric.hpp"

namespace sandreel {

GlRenderer::GlRenderer() {
  glBindVertexArray(layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  const auto attribute = [](GLuint location, GLint floats, std::size_t offset) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
    const auto* start = reinterpret_cast<const void*>(offset);
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, sizeof(Sprite), start);
    glVertexAttribDivisor(location, 1);
  };
  attribute(0, 2, offsetof(Sprite, head));
  attribute(1, 2, offsetof(Sprite, heading));
  attribute(2, 2, offsetof(Sprite, length));
  attribute(3, 3, offsetof(Sprite, colour));
  attribute(4, 1, offsetof(Sprite, flare));
}

void GlRenderer::draw(const Scene& scene, glm::ivec2 corner) const {
  glViewport(corner.x, corner.y, scene.size.width, scene.size.height);
  program_.use();
  glUniform2f(program_.uniform("picture_size"), to_float(scene.size.width), to_float(scene.size.height));
  glUniform1f(program_.uniform("negative"), scene.negative ? 1 : 0);
  glUniform1f(program_.uniform("light_level"), scene.light.level);
  glUniform2f(program_.uniform("light_slope"), scene.light.slope.x, scene.light.slope.y);
  glUniform1f(program_.uniform("light_falloff"), scene.light.falloff);
  glBindVertexArray(layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(scene.sprites.size() * sizeof(Sprite)),
               scene.sprites.data(), GL_STREAM_DRAW);
  glEnable(GL_BLEND);
  glBlendEquation(scene.negative ? GL_MIN : GL_MAX);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count_of(scene.sprites));
  glDisable(GL_BLEND);
}

void clear_framebuffer(glm::vec3 colour) {
  glClearColor(colour.r, colour.g, colour.b, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

}  // namespace sandreel
