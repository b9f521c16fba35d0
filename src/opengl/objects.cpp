#include "opengl/objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/embedded.hpp"
#include "support/error.hpp"

namespace sandreel {

GlProgram::GlProgram(const char* shader_name, const char* defines) : name_(glCreateProgram()) {
  std::string log;
  std::array<char, 1024> text{};
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    std::string source = fmt::format("#version 330 core\n{}", defines);
    for (const char* shared : {"prelude", "sprite", "shading"})
      source += embedded(fmt::format("shaders/{}.glsl", shared));
    source +=
        embedded(fmt::format("shaders/{}.{}", shader_name, stage == GL_VERTEX_SHADER ? "vert" : "frag"));
    const char* characters = source.data();
    const auto length = static_cast<GLint>(source.size());
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &characters, &length);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, text.size(), nullptr, text.data());
    log += text.data();
    glAttachShader(name_, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(name_);
  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    glGetProgramInfoLog(name_, text.size(), nullptr, text.data());
    glDeleteProgram(name_);
    throw Error(
        fmt::format("the graphics driver refused a shader; try --renderer cpu ({}{})", log, text.data()));
  }
}

void instance_attribute(GLuint location, GLint count, GLenum type, GLsizei stride, std::size_t offset) {
  glEnableVertexAttribArray(location);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
  const auto* start = reinterpret_cast<const void*>(offset);
  if (type == GL_FLOAT) {
    glVertexAttribPointer(location, count, type, GL_FALSE, stride, start);
  } else {
    glVertexAttribIPointer(location, count, type, stride, start);
  }
  glVertexAttribDivisor(location, 1);
}

void allocate_target(const GlFramebuffer& framebuffer, const GlTexture& texture, GLint format, Size size) {
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, format, size.width, size.height, 0, GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name(), 0);
  const bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  if (!complete)
    throw Error(fmt::format("the graphics driver cannot hold a picture of {}x{}", size.width, size.height));
}

// With an unsized GL_RGBA texture made from GL_BGRA bytes, top row first, Mesa's software OpenGL copies
// to and from the window with memcpy. Any other format or direction runs a shader, at 15 times the cost.
void GlCanvas::resize(Size size) {
  glBindTexture(GL_TEXTURE_2D, texture_.name());
  if (size == size_) return;
  size_ = {};
  allocate_target(framebuffer_, texture_, GL_RGBA, size);
  size_ = size;
}

void GlCanvas::upload(const ColourPicture& picture) {
  resize(picture.size);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                  picture.pixels.data());
}

void GlCanvas::copy_from_window(Region region) {
  resize(region.size);
  const glm::ivec2 at = region.corner;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
  glBlitFramebuffer(at.x, at.y + size_.height, at.x + size_.width, at.y, 0, 0, size_.width, size_.height,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void GlCanvas::show(Region region) const {
  const auto [corner, size] = region;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  glBlitFramebuffer(0, 0, size_.width, size_.height, corner.x, corner.y + size.height, corner.x + size.width,
                    corner.y, GL_COLOR_BUFFER_BIT, size == size_ ? GL_NEAREST : GL_LINEAR);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

ColourPicture GlCanvas::capture(Size size, const std::function<void()>& draw) {
  resize(size);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  draw();
  ColourPicture picture = read_framebuffer({{0, 0}, size_});
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  return picture;
}

void clear_framebuffer(glm::vec3 colour) {
  glClearColor(colour.r, colour.g, colour.b, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

ColourPicture read_framebuffer(Region region) {
  const auto [width, height] = region.size;
  ColourPicture picture(region.size);
  glReadPixels(region.corner.x, region.corner.y, width, height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
               picture.pixels.data());
  for (int y = 0; y < height / 2; ++y) {
    std::swap_ranges(picture.row(y), picture.row(y) + width, picture.row(height - 1 - y));
  }
  return picture;
}

}  // namespace sandreel
