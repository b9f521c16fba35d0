#include <cassert>
#include <cstddef>
#include <optional>

#include "draw/gl_lit.hpp"
#include "draw/renderer.hpp"
#include "draw/sprites.hpp"
#include "opengl/context.hpp"
#include "opengl/objects.hpp"
#include "support/messages.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

/// Draws each sprite as an instanced quad, since GL_POINTS cannot be stretched and has a size limit.
class GlRenderer final : public Renderer {
 public:
  [[nodiscard]] std::string_view name() const override { return "gl"; }

  void draw(const Scene& scene, ColourPicture& target) override {
    build_and(scene, [&] { target = draw_offscreen(target.size); });
    on_device_.reset();  // so that the solver can use its buffer again
  }

  void draw_in_window(const Scene& scene, glm::ivec2 corner) override {
    build_and(scene, [&] {
      glEnable(GL_SCISSOR_TEST);
      glScissor(corner.x, corner.y, batch_.size.width, batch_.size.height);
      clear_framebuffer(background_);
      glDisable(GL_SCISSOR_TEST);
      draw_batch(corner);
    });
  }

  ColourPicture last_picture() override { return draw_offscreen(batch_.size); }

 private:
  ColourPicture draw_offscreen(Size size) {
    assert(size.width >= batch_.size.width && size.height >= batch_.size.height);
    return canvas_.capture(size, [&] {
      clear_framebuffer(background_);
      draw_batch({(size.width - batch_.size.width) / 2, (size.height - batch_.size.height + 1) / 2});
    });
  }

  /// If a kernel is refused or memory is short, particles that are on the GPU are read back from then on.
  template <typename Draw>
  void build_and(const Scene& scene, Draw draw) {
    GLint framebuffer = 0;
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &framebuffer);
    try {
      build(scene);
      return draw();
    } catch (const GpuError& failure) {
      print_message(std::string("copying the particles to draw them: ") + failure.what());
    }
    device_failed_ = true;
    device_.reset();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    build(scene);
    draw();
  }

  void build(const Scene& scene) {
    background_ = background_colour(scene.look);
    const bool flat = scene.look.lighting == Lighting::kFlat;
    on_device_.reset();
    if (scene.snapshot.handle->on_device() != nullptr && !device_failed_) {
      if (!device_) device_ = std::make_unique<DeviceScene>();
      on_device_ = {scene.snapshot, scene.progress, scene.look, scene.framing};

      if (flat) {
        begin_flat_batch(scene, batch_);
        return add_overlays(scene.snapshot, scene.framing, batch_);
      }
    } else if (flat) {
      return build_sprites(scene, batch_);
    } else {
      lit_sprites_.build(scene);
    }
    build_overlays(scene, batch_);
  }

  /// For the sprites in the bound array buffer, from so many bytes on.
  void prepare_sprites(std::size_t first);
  void draw_batch(glm::ivec2 corner);

  /// A scene that can be drawn again.
  struct KeptScene {
    Snapshot snapshot;
    float progress;
    Look look;
    Framing framing;

    [[nodiscard]] Scene scene() const { return {snapshot, progress, look, framing}; }
  };

  GlProgram program_{"grain"};
  GlVertexArray layout_;
  GlBuffer sprites_;
  GlCanvas canvas_;
  SpriteBatch batch_;
  LitSprites lit_sprites_;
  GlLit lit_;
  std::optional<KeptScene> on_device_;  ///< Its sprites are made as they are drawn.
  std::unique_ptr<DeviceScene> device_;
  bool device_failed_ = false;
  glm::vec3 background_{};
};

void GlRenderer::prepare_sprites(std::size_t first) {
  glBindVertexArray(layout_.name());
  const auto attribute = [first](GLuint location, GLint floats, std::size_t offset) {
    instance_attribute(location, floats, GL_FLOAT, sizeof(Sprite), first + offset);
  };
  attribute(0, 2, offsetof(Sprite, head));
  attribute(1, 2, offsetof(Sprite, heading));
  attribute(2, 2, offsetof(Sprite, length));
  attribute(3, 3, offsetof(Sprite, colour));
  attribute(4, 1, offsetof(Sprite, flare));
  program_.use();
  glUniform2f(program_.uniform("picture_size"), to_float(batch_.size.width), to_float(batch_.size.height));
  glUniform1f(program_.uniform("negative"), batch_.negative ? 1 : 0);
  glUniform1f(program_.uniform("light_level"), batch_.light.level);
  glUniform2f(program_.uniform("light_slope"), batch_.light.slope.x, batch_.light.slope.y);
  glUniform1f(program_.uniform("light_falloff"), batch_.light.falloff);
}

void GlRenderer::draw_batch(glm::ivec2 corner) {
  if (batch_.over_picture)
    on_device_ ? lit_.draw(on_device_->scene(), *device_, corner) : lit_.draw(lit_sprites_.batch(), corner);
  glViewport(corner.x, corner.y, batch_.size.width, batch_.size.height);
  glEnable(GL_BLEND);
  glBlendEquation(batch_.negative ? GL_MIN : GL_MAX);
  if (on_device_ && !batch_.over_picture) {
    device_->each_part(on_device_->scene(), [this] {
      prepare_sprites(DeviceScene::kFirstSprite);
      glDrawArraysIndirect(GL_TRIANGLE_STRIP, nullptr);
    });
  }
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(batch_.sprites.size() * sizeof(Sprite)),
               batch_.sprites.data(), GL_STREAM_DRAW);
  prepare_sprites(0);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count_of(batch_.sprites));
  glDisable(GL_BLEND);
}

}  // namespace

std::unique_ptr<Renderer> make_gl_renderer() { return std::make_unique<GlRenderer>(); }

}  // namespace sandreel
