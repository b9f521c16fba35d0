#pragma once

#include <glad/gl.h>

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
using GlTexture = GlObject<&glGenTextures, &glDeleteTextures>;
using GlVertexArray = GlObject<&glGenVertexArrays, &glDeleteVertexArrays>;

/// Owns a program made of the embedded shaders/NAME.vert and shaders/NAME.frag.
class GlProgram {
 public:
  explicit GlProgram(const char* shader_name);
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

}  // namespace sandreel
