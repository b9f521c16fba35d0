#include "draw/gl_lit.hpp"

#include <cstddef>

namespace sandreel {

GlLit::GlLit() {
  for (const GlTexture* texture : {&light_, &backdrop_}) {
    glBindTexture(GL_TEXTURE_2D, texture->name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  }
}

GLint GlLit::begin(Size size, bool absorbing) {
  GLint target = 0;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
  if (size_ != size) {
    size_ = {};
    allocate_target(framebuffer_, light_, GL_RGBA16F, size);
    size_ = size;
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, size.width, size.height);
  const float start = absorbing ? 1 : 0;
  glClearColor(start, start, start, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_BLEND);
  glBlendEquation(GL_FUNC_ADD);
  glBlendFuncSeparate(absorbing ? GL_ZERO : GL_ONE,
                      absorbing ? GL_ONE_MINUS_SRC_COLOR : GL_ONE_MINUS_SRC_ALPHA, GL_ZERO,
                      GL_ONE_MINUS_SRC_ALPHA);
  glBindTexture(GL_TEXTURE_2D, backdrop_.name());
  return target;
}

void GlLit::prepare_sprites(std::size_t first, bool absorbing) {
  sprite_program_.use();
  glUniform2f(sprite_program_.uniform("picture_size"), to_float(size_.width), to_float(size_.height));
  glUniform1f(sprite_program_.uniform("most_light"), absorbing ? 1 : 1e4F);
  glBindVertexArray(layout_.name());
  instance_attribute(0, 3, GL_FLOAT, sizeof(LitSprite), first + offsetof(LitSprite, head));
  instance_attribute(1, 4, GL_FLOAT, sizeof(LitSprite), first + offsetof(LitSprite, form));
  instance_attribute(2, 4, GL_FLOAT, sizeof(LitSprite), first + offsetof(LitSprite, colour));
  instance_attribute(3, 3, GL_FLOAT, sizeof(LitSprite), first + offsetof(LitSprite, sun));
  instance_attribute(4, 2, GL_FLOAT, sizeof(LitSprite), first + offsetof(LitSprite, cuts));
  instance_attribute(5, 1, GL_INT, sizeof(LitSprite), first + offsetof(LitSprite, shape));
}

void GlLit::draw(const LitBatch& batch, glm::ivec2 corner) {
  const GLint target = begin(batch.size, batch.absorbing);
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(batch.sprites.size() * sizeof(LitSprite)),
               batch.sprites.data(), GL_STREAM_DRAW);
  prepare_sprites(0, batch.absorbing);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count_of(batch.sprites));
  const Backdrop& backdrop = batch.backdrop;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, backdrop.size.width, backdrop.size.height, 0, GL_RGB, GL_FLOAT,
               backdrop.cells.data());
  develop(backdrop, batch.absorbing, target, corner);
}

void GlLit::draw(const Scene& scene, DeviceScene& device, glm::ivec2 corner) {
  const bool absorbing = scene.look.lighting == Lighting::kLightbox;
  const GLint target = begin(scene.framing.size, absorbing);
  device.each_part(scene, [&] {
    prepare_sprites(DeviceScene::kFirstSprite, absorbing);
    glDrawArraysIndirect(GL_TRIANGLE_STRIP, nullptr);
  });
  Backdrop backdrop;
  place_backdrop(scene, backdrop);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, device.backdrop());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, backdrop.size.width, backdrop.size.height, 0, GL_RGBA, GL_FLOAT,
               nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  develop(backdrop, absorbing, target, corner);
}

void GlLit::develop(const Backdrop& backdrop, bool absorbing, GLint target, glm::ivec2 corner) {
  glDisable(GL_BLEND);
  glBindFramebuffer(GL_FRAMEBUFFER, target);
  glViewport(corner.x, corner.y, size_.width, size_.height);
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, backdrop_.name());
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, light_.name());
  develop_program_.use();
  glUniform1i(develop_program_.uniform("backdrop"), 1);
  glUniform1i(develop_program_.uniform("absorbing"), absorbing ? 1 : 0);
  glUniform2f(develop_program_.uniform("picture_size"), to_float(size_.width), to_float(size_.height));
  glUniform2f(develop_program_.uniform("backdrop_origin"), backdrop.origin.x, backdrop.origin.y);
  glUniform2f(develop_program_.uniform("backdrop_extent"), backdrop.extent.x, backdrop.extent.y);
  glBindVertexArray(no_layout_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace sandreel
