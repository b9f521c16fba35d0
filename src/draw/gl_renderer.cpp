#include <glad/gl.h>
#include <glm/vec2.hpp>

#include <cassert>
#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "draw/device_scene.hpp"
#include "draw/renderer.hpp"
#include "draw/sprites.hpp"
#include "draw/tiles.hpp"
#include "opengl/context.hpp"
#include "opengl/objects.hpp"
#include "support/messages.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

class GlRenderer final : public Renderer {
 public:
  GlRenderer() {
    for (const GlTexture* texture : {&light_, &backdrop_}) {
      glBindTexture(GL_TEXTURE_2D, texture->name());
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
  }

  [[nodiscard]] std::string_view name() const override { return "gl"; }

  void draw(const Scene& scene, ColourPicture& target) override {
    build_and(scene, [&] { target = draw_offscreen(target.size); });
    on_device_.reset();  // so that the solver can use its buffer again
  }

  void draw_in_window(const Scene& scene, glm::ivec2 corner) override {
    build_and(scene, [&] {
      glEnable(GL_SCISSOR_TEST);
      glScissor(corner.x, corner.y, batch_.size.width, batch_.size.height);
      clear_framebuffer(batch_.background);
      glDisable(GL_SCISSOR_TEST);
      draw_batch(corner);
    });
  }

  ColourPicture last_picture() override { return draw_offscreen(batch_.size); }

 private:
  ColourPicture draw_offscreen(Size size) {
    assert(size.width >= batch_.size.width && size.height >= batch_.size.height);
    return canvas_.capture(size, [&] {
      clear_framebuffer(batch_.background);
      draw_batch({(size.width - batch_.size.width) / 2, (size.height - batch_.size.height + 1) / 2});
    });
  }

  /// If a kernel is refused or memory is short, particles that are on the GPU are read back from then on.
  template <typename Draw>
  void build_and(const Scene& scene, Draw draw) {
    if (const DeviceParticles* particles = scene.snapshot.handle->on_device();
        particles != nullptr && !read_back_) {
      const GLint target = bound_framebuffer();
      try {
        if (!device_) device_ = std::make_unique<DeviceScene>();
        on_device_ = scene.snapshot.handle;
        builder_.build_for_device(scene);
        return draw();
      } catch (const GpuError& failure) {
        print_message(std::string("copying the particles to draw them: ") + failure.what());
      }
      read_back_ = true;
      device_.reset();
      glBindFramebuffer(GL_FRAMEBUFFER, target);
    }
    on_device_.reset();
    builder_.build(scene);
    draw();
  }

  static GLint bound_framebuffer() {
    GLint framebuffer = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    return framebuffer;
  }

  void use(const GlProgram& program, glm::ivec2 corner) const;
  std::span<const Sprite> lit_in_order();
  void draw_sprites(bool lit, glm::ivec2 corner);
  void gather_light();
  void develop(glm::ivec2 corner);
  void draw_batch(glm::ivec2 corner);

  BatchBuilder builder_;
  const Batch& batch_ = builder_.batch;
  std::shared_ptr<const ParticleHandle> on_device_;  ///< Their sprites are made as they are drawn.
  std::unique_ptr<DeviceScene> device_;
  bool read_back_ = false;
  Tiles whole_picture_;
  std::vector<const Sprite*> order_;
  Sprites ordered_;

  GlProgram lit_program_{"sprite"};
  GlProgram flat_program_{"sprite", "#define FLAT\n"};
  GlProgram develop_program_{"develop"};
  GlVertexArray sprite_layout_;
  GlVertexArray no_layout_;
  GlBuffer sprites_;
  GlTexture backdrop_;
  GlTexture light_;  ///< Of the lit sprites.
  GlFramebuffer light_target_;
  Size light_size_;
  GlCanvas canvas_;
};

/// To draw with the batch's lower left corner at `corner`.
void GlRenderer::use(const GlProgram& program, glm::ivec2 corner) const {
  const auto [width, height] = batch_.size;
  glViewport(corner.x, corner.y, width, height);
  program.use();
  glUniform2f(program.uniform("picture_size"), to_float(width), to_float(height));
  glUniform2f(program.uniform("picture_corner"), to_float(corner.x), to_float(corner.y + height));
  const Material& material = batch_.style.material;
  glUniform3f(program.uniform("material.tint"), material.tint.r, material.tint.g, material.tint.b);
  glUniform1f(program.uniform("material.spacing"), material.spacing);
  glUniform2f(program.uniform("material.to_sun"), material.to_sun.x, material.to_sun.y);
  glUniform2f(program.uniform("material.origin"), material.origin.x, material.origin.y);
  glUniform1f(program.uniform("material.height"), material.height);
  glUniform1f(program.uniform("material.reach"), material.reach);
  glUniform1f(program.uniform("material.density"), material.density);
  glUniform1i(program.uniform("absorbing"), batch_.style.lightbox);
  glUniform1i(program.uniform("negative"), batch_.style.negative);
}

std::span<const Sprite> GlRenderer::lit_in_order() {
  whole_picture_.sort(batch_, batch_.size);
  whole_picture_.list(0, order_);
  ordered_.resize(order_.size());
  parallel_for(count_of(order_), 1 << 14, [this](int begin, int end) {
    for (int k = begin; k < end; ++k) ordered_[k] = *order_[k];
  });
  return ordered_;
}

/// The lit ones or the flat ones, with the blending that has been set.
void GlRenderer::draw_sprites(bool lit, glm::ivec2 corner) {
  const auto prepare = [&](std::size_t first_byte) {
    use(lit ? lit_program_ : flat_program_, corner);
    glBindVertexArray(sprite_layout_.name());
    instance_attribute(0, 4, GL_FLOAT, sizeof(Sprite), first_byte + offsetof(Sprite, colour));
    instance_attribute(1, 4, GL_FLOAT, sizeof(Sprite), first_byte + offsetof(Sprite, sun));
    instance_attribute(2, 4, GL_FLOAT, sizeof(Sprite), first_byte + offsetof(Sprite, head));
    instance_attribute(3, 3, GL_FLOAT, sizeof(Sprite), first_byte + offsetof(Sprite, form));
    instance_attribute(4, 1, GL_INT, sizeof(Sprite), first_byte + offsetof(Sprite, shape));
  };
  glEnable(GL_BLEND);
  if (on_device_ && lit == (batch_.style.lit != 0)) {
    device_->each_part(batch_, *on_device_->on_device(), [&] {
      prepare(DeviceScene::kFirstSprite);
      glDrawArraysIndirect(GL_TRIANGLE_STRIP, nullptr);
    });
  }
  const std::span sprites = lit ? lit_in_order() : std::span(batch_.flat);
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(sprites.size_bytes()), sprites.data(),
               GL_STREAM_DRAW);
  prepare(0);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count_of(sprites));
  glDisable(GL_BLEND);
}

void GlRenderer::gather_light() {
  const GLint target = bound_framebuffer();
  if (light_size_ != batch_.size) {
    light_size_ = {};
    allocate_target(light_target_, light_, GL_RGBA16F, batch_.size);
    light_size_ = batch_.size;
  }
  const bool absorbing = batch_.style.lightbox != 0;
  glBindFramebuffer(GL_FRAMEBUFFER, light_target_.name());
  clear_framebuffer(glm::vec3(absorbing ? 1 : 0));
  glBlendEquation(GL_FUNC_ADD);
  glBlendFuncSeparate(absorbing ? GL_ZERO : GL_ONE,
                      absorbing ? GL_ONE_MINUS_SRC_COLOR : GL_ONE_MINUS_SRC_ALPHA, GL_ZERO,
                      GL_ONE_MINUS_SRC_ALPHA);
  draw_sprites(true, {0, 0});
  glBindFramebuffer(GL_FRAMEBUFFER, target);
}

void GlRenderer::develop(glm::ivec2 corner) {
  const Backdrop& backdrop = batch_.backdrop;
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, backdrop_.name());
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, on_device_ ? device_->backdrop() : 0);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, backdrop.size.width, backdrop.size.height, 0, GL_RGBA, GL_FLOAT,
               on_device_ ? nullptr : backdrop.cells.data());
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, light_.name());
  use(develop_program_, corner);
  glUniform1i(develop_program_.uniform("backdrop"), 1);
  glUniform2f(develop_program_.uniform("backdrop_origin"), backdrop.origin.x, backdrop.origin.y);
  glUniform2f(develop_program_.uniform("backdrop_extent"), backdrop.extent.x, backdrop.extent.y);
  glBindVertexArray(no_layout_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void GlRenderer::draw_batch(glm::ivec2 corner) {
  if (batch_.style.lit != 0) {
    gather_light();
    develop(corner);
  }
  glBlendEquation(batch_.style.negative != 0 ? GL_MIN : GL_MAX);
  draw_sprites(false, corner);
}

}  // namespace

std::unique_ptr<Renderer> make_gl_renderer() { return std::make_unique<GlRenderer>(); }

}  // namespace sandreel
