#pragma once

#include <glad/gl.h>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <functional>

#include "support/picture.hpp"

namespace sandreel {

/// Owns one OpenGL object. `Create` and `Delete` are the addresses of glad's function pointers.
template <auto* Create, auto* Delete>
class GlObject {
 public:
  GlObject() { (*Create)(1, &name_); }
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;
  ~GlObject() { (*Delete)(1, &name_); }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

using GlBuffer = GlObject<&glGenBuffers, &glDeleteBuffers>;
using GlFramebuffer = GlObject<&glGenFramebuffers, &glDeleteFramebuffers>;
using GlQuery = GlObject<&glGenQueries, &glDeleteQueries>;
using GlTexture = GlObject<&glGenTextures, &glDeleteTextures>;
using GlVertexArray = GlObject<&glGenVertexArrays, &glDeleteVertexArrays>;

/// Owns a program made of the embedded shaders/NAME.vert and shaders/NAME.frag.
class GlProgram {
 public:
  explicit GlProgram(const char* shader_name, const char* defines = "");
  GlProgram(const GlProgram&) = delete;
  GlProgram& operator=(const GlProgram&) = delete;
  ~GlProgram() { glDeleteProgram(name_); }

  void use() const { glUseProgram(name_); }
  [[nodiscard]] GLint uniform(const char* uniform_name) const {
    return glGetUniformLocation(name_, uniform_name);
  }

 private:
  GLuint name_;
};

/// Makes part of each `stride` bytes of the bound buffer an attribute of one instance.
void instance_attribute(GLuint location, GLint count, GLenum type, GLsizei stride, std::size_t offset);

/// Gives the texture its memory, and makes it the framebuffer's picture. Throws Error if it is too large.
void allocate_target(const GlFramebuffer& framebuffer, const GlTexture& texture, GLint format, Size size);

/// Part of the window, in pixels from its lower left corner.
struct Region {
  glm::ivec2 corner{};
  Size size;

  bool operator==(const Region&) const = default;
};

/// A texture for passing pixels to the window and from it.
class GlCanvas {
 public:
  void upload(const ColourPicture& picture);

  /// Copies part of the window's framebuffer.
  void copy_from_window(Region region);

  /// Copies the canvas into part of the window's framebuffer, stretching it if need be.
  void show(Region region) const;

  /// Calls `draw` with the canvas as the bound framebuffer, and returns its pixels.
  ColourPicture capture(Size size, const std::function<void()>& draw);

 private:
  void resize(Size size);

  GlTexture texture_;
  GlFramebuffer framebuffer_;
  Size size_;
};

/// Fills the bound framebuffer with one colour.
void clear_framebuffer(glm::vec3 colour);

/// Part of the bound framebuffer.
ColourPicture read_framebuffer(Region region);

}  // namespace sandreel
