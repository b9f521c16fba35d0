#include "opengl/context.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "support/messages.hpp"

namespace sandreel {
namespace {

bool is_software(std::string_view renderer) {
  constexpr std::array kNames{"llvmpipe", "softpipe", "SwiftShader", "Software Ras", "Basic Render"};
  return std::ranges::any_of(kNames,
                             [&](const char* name) { return renderer.find(name) != std::string_view::npos; });
}

void GLAD_API_PTR on_gl_message(GLenum source, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                GLsizei /*length*/, const GLchar* text, const void* /*user*/) {
  if (source == GL_DEBUG_SOURCE_SHADER_COMPILER) return;  // which is reported where it compiles
  if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) return;
  print_message(fmt::format("OpenGL error: {}", text));
  std::abort();
}

}  // namespace

std::optional<GlKind> load_opengl(void* (*find)(const char*)) {
  if (gladLoadGL(reinterpret_cast<GLADloadfunc>(find)) < GLAD_MAKE_VERSION(3, 3)) return std::nullopt;
  stop_at_gl_errors();
  return is_software(gl_renderer_name()) ? GlKind::kSoftware : GlKind::kHardware;
}

void stop_at_gl_errors() {
  if (!kDebugGl || GLAD_GL_KHR_debug == 0) return;
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageCallback(on_gl_message, nullptr);
}

bool has_compute_shaders() { return GLAD_GL_VERSION_4_3 != 0; }

bool gpu_was_reset() { return GLAD_GL_ARB_robustness != 0 && glGetGraphicsResetStatusARB() != GL_NO_ERROR; }

std::string gl_renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

}  // namespace sandreel
