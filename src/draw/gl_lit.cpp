#include "draw/gl_lit.hpp"

#include <cstddef>

namespace sandreel {

GlLit::GlLit() {
  glBindVertexArray(layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  instance_attribute(0, 3, GL_FLOAT, sizeof(LitSprite), offsetof(LitSprite, head));
  instance_attribute(1, 4, GL_FLOAT, sizeof(LitSprite), offsetof(LitSprite, form));
  instance_attribute(2, 4, GL_FLOAT, sizeof(LitSprite), offsetof(LitSprite, colour));
  instance_attribute(3, 3, GL_FLOAT, sizeof(LitSprite), offsetof(LitSprite, sun));
  instance_attribute(4, 2, GL_FLOAT, sizeof(LitSprite), offsetof(LitSprite, cuts));
  instance_attribute(5, 1, GL_INT, sizeof(LitSprite), offsetof(LitSprite, shape));
  for (const GlTexture* texture : {&light_, &backdrop_}) {
    glBindTexture(GL_TEXTURE_2D, texture->name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  }
}

void GlLit::draw_sprites(const LitBatch& batch) {
  const auto [width, height] = batch.size;
  if (size_ != batch.size) {
    size_ = {};
    allocate_target(framebuffer_, light_, GL_RGBA16F, batch.size);
    size_ = batch.size;
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, width, height);
  const float start = batch.absorbing ? 1 : 0;
  glClearColor(start, start, start, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  sprite_program_.use();
  glUniform2f(sprite_program_.uniform("picture_size"), to_float(width), to_float(height));
  glUniform1f(sprite_program_.uniform("most_light"), batch.absorbing ? 1 : 1e4F);
  glBindVertexArray(layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(batch.sprites.size() * sizeof(LitSprite)),
               batch.sprites.data(), GL_STREAM_DRAW);
  glEnable(GL_BLEND);
  glBlendEquation(GL_FUNC_ADD);
  glBlendFuncSeparate(batch.absorbing ? GL_ZERO : GL_ONE,
                      batch.absorbing ? GL_ONE_MINUS_SRC_COLOR : GL_ONE_MINUS_SRC_ALPHA, GL_ZERO,
                      GL_ONE_MINUS_SRC_ALPHA);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count_of(batch.sprites));
  glDisable(GL_BLEND);
}

void GlLit::draw(const LitBatch& batch, glm::ivec2 corner) {
  GLint target = 0;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
  draw_sprites(batch);
  glBindFramebuffer(GL_FRAMEBUFFER, target);
  glViewport(corner.x, corner.y, size_.width, size_.height);

  const Backdrop& backdrop = batch.backdrop;
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, backdrop_.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, backdrop.size.width, backdrop.size.height, 0, GL_RGB, GL_FLOAT,
               backdrop.cells.data());
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, light_.name());
  develop_program_.use();
  glUniform1i(develop_program_.uniform("backdrop"), 1);
  glUniform1i(develop_program_.uniform("absorbing"), batch.absorbing ? 1 : 0);
  glUniform2f(develop_program_.uniform("picture_size"), to_float(size_.width), to_float(size_.height));
  glUniform2f(develop_program_.uniform("backdrop_origin"), backdrop.origin.x, backdrop.origin.y);
  glUniform2f(develop_program_.uniform("backdrop_extent"), backdrop.extent.x, backdrop.extent.y);
  glBindVertexArray(no_layout_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace sandreel
