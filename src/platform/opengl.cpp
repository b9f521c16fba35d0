#include "platform/opengl.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "support/messages.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

bool is_software(std::string_view renderer) {
  constexpr std::array kNames{"llvmpipe", "softpipe", "SwiftShader", "Software Ras", "Basic Render"};
  return std::ranges::any_of(kNames,
                             [&](const char* name) { return renderer.find(name) != std::string_view::npos; });
}

void GLAD_API_PTR on_gl_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                GLsizei /*length*/, const GLchar* text, const void* /*user*/) {
  if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) return;
  print_message(fmt::format("OpenGL error: {}", text));
  std::abort();
}

/// Those that are not known to be software come first.
std::vector<EGLDeviceEXT> egl_devices(GlKind least) {
  const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto describe =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  std::vector<EGLDeviceEXT> devices(32);
  EGLint count = 0;
  if (list == nullptr || describe == nullptr || list(count_of(devices), devices.data(), &count) == EGL_FALSE)
    return {};
  devices.resize(count);
  const auto software = std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
    const char* extensions = describe(device, EGL_EXTENSIONS);
    return extensions == nullptr ||
           std::string_view(extensions).find("EGL_MESA_device_software") == std::string_view::npos;
  });
  if (least == GlKind::kHardware) devices.erase(software, devices.end());
  return devices;
}

}  // namespace

std::optional<GlKind> load_opengl(void* (*find)(const char*)) {
  if (gladLoadGL(reinterpret_cast<GLADloadfunc>(find)) < GLAD_MAKE_VERSION(3, 3)) return std::nullopt;
  if (kDebugGl && GLAD_GL_KHR_debug != 0) {
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_gl_message, nullptr);
  }
  return is_software(reinterpret_cast<const char*>(glGetString(GL_RENDERER))) ? GlKind::kSoftware
                                                                              : GlKind::kHardware;
}

HeadlessGl::HeadlessGl(void* device)
    : display_(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr)) {
  constexpr std::array<EGLint, 5> kConfig{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                          EGL_OPENGL_BIT, EGL_NONE};
  constexpr std::array<EGLint, 7> kContext{
      EGL_CONTEXT_MAJOR_VERSION, 3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_DEBUG,
      kDebugGl ? 1 : 0,          EGL_NONE};
  EGLConfig config = nullptr;
  EGLint configs = 0;
  if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE ||
      eglChooseConfig(display_, kConfig.data(), &config, 1, &configs) == EGL_FALSE || configs == 0)
    return;
  EGLContext context = eglCreateContext(display_, config, EGL_NO_CONTEXT, kContext.data());
  if (context != EGL_NO_CONTEXT &&
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE)
    kind_ = load_opengl([](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); });
}

HeadlessGl::~HeadlessGl() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);  // which destroys the context
}

std::unique_ptr<HeadlessGl> HeadlessGl::open(GlKind least) {
  for (EGLDeviceEXT device : egl_devices(least)) {
    auto gl = std::make_unique<HeadlessGl>(device);
    if (gl->kind_ == GlKind::kHardware || gl->kind_ == least) return gl;
  }
  return nullptr;
}

}  // namespace sandreel
