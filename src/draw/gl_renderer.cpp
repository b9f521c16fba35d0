#include <cassert>
#include <cstddef>

#include "draw/gl_lit.hpp"
#include "draw/gl_objects.hpp"
#include "draw/renderer.hpp"
#include "draw/sprites.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

/// Draws each sprite as an instanced quad, since GL_POINTS cannot be stretched and has a size limit.
class GlRenderer final : public Renderer {
 public:
  GlRenderer();

  [[nodiscard]] std::string_view name() const override { return "gl"; }

  void draw(const Scene& scene, ColourPicture& target) override {
    build(scene);
    target = draw_offscreen(target.size);
  }

  void draw_in_window(const Scene& scene, glm::ivec2 corner) override {
    build(scene);
    glEnable(GL_SCISSOR_TEST);
    glScissor(corner.x, corner.y, batch_.size.width, batch_.size.height);
    clear_framebuffer(background_);
    glDisable(GL_SCISSOR_TEST);
    draw_batch(corner);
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

  void build(const Scene& scene) {
    background_ = background_colour(scene.look);
    if (scene.look.lighting == Lighting::kFlat) return build_sprites(scene, batch_);
    lit_sprites_.build(scene);
    build_overlays(scene, batch_);
  }

  void draw_batch(glm::ivec2 corner);

  GlProgram program_{"grain"};
  GlVertexArray layout_;
  GlBuffer sprites_;
  GlCanvas canvas_;
  SpriteBatch batch_;
  LitSprites lit_sprites_;
  GlLit lit_;
  glm::vec3 background_{};
};

GlRenderer::GlRenderer() {
  glBindVertexArray(layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  const auto attribute = [](GLuint location, GLint floats, std::size_t offset) {
    instance_attribute(location, floats, GL_FLOAT, sizeof(Sprite), offset);
  };
  attribute(0, 2, offsetof(Sprite, head));
  attribute(1, 2, offsetof(Sprite, heading));
  attribute(2, 2, offsetof(Sprite, length));
  attribute(3, 3, offsetof(Sprite, colour));
  attribute(4, 1, offsetof(Sprite, flare));
}

void GlRenderer::draw_batch(glm::ivec2 corner) {
  if (batch_.over_picture) lit_.draw(lit_sprites_.batch(), corner);
  glViewport(corner.x, corner.y, batch_.size.width, batch_.size.height);
  program_.use();
  glUniform2f(program_.uniform("picture_size"), to_float(batch_.size.width), to_float(batch_.size.height));
  glUniform1f(program_.uniform("negative"), batch_.negative ? 1 : 0);
  glUniform1f(program_.uniform("light_level"), batch_.light.level);
  glUniform2f(program_.uniform("light_slope"), batch_.light.slope.x, batch_.light.slope.y);
  glUniform1f(program_.uniform("light_falloff"), batch_.light.falloff);
  glBindVertexArray(layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(batch_.sprites.size() * sizeof(Sprite)),
               batch_.sprites.data(), GL_STREAM_DRAW);
  glEnable(GL_BLEND);
  glBlendEquation(batch_.negative ? GL_MIN : GL_MAX);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count_of(batch_.sprites));
  glDisable(GL_BLEND);
}

}  // namespace

std::unique_ptr<Renderer> make_gl_renderer() { return std::make_unique<GlRenderer>(); }

}  // namespace sandreel
