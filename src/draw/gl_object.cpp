#include "draw/gl_object.hpp"

#include <fmt/format.h>

#include <array>

#include "support/embedded.hpp"
#include "support/error.hpp"

namespace sandreel {

GlProgram::GlProgram(const char* shader_name) : name_(glCreateProgram()) {
  std::string log;
  std::array<char, 1024> text{};
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const std::string_view source =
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

}  // namespace sandreel
