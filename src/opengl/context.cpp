#include "opengl/context.hpp"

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

void GLAD_API_PTR on_gl_message(GLenum source, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                GLsizei /*length*/, const GLchar* text, const void* /*user*/) {
  if (source == GL_DEBUG_SOURCE_SHADER_COMPILER) return;  // which is reported where it compiles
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

EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext shared, ContextKind kind) {
  std::vector<EGLint> wanted{EGL_CONTEXT_MAJOR_VERSION, kind.major,      EGL_CONTEXT_MINOR_VERSION, 3,
                             EGL_CONTEXT_OPENGL_DEBUG,  kDebugGl ? 1 : 0};
  if (kind.tells_of_loss)
    wanted.insert(wanted.end(), {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET});
  wanted.push_back(EGL_NONE);
  return eglCreateContext(display, config, shared, wanted.data());
}

class EglContext final : public SharedContext {
 public:
  EglContext(EGLDisplay display, EGLContext context) : display_(display), context_(context) {}
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;
  ~EglContext() override { eglDestroyContext(display_, context_); }

  bool make_current() override {
    return eglBindAPI(EGL_OPENGL_API) == EGL_TRUE &&
           eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
  }
  void release() override { eglReleaseThread(); }

 private:
  EGLDisplay display_;
  EGLContext context_;
};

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

HeadlessGl::HeadlessGl(void* display) : display_(display) {
  constexpr std::array<EGLint, 5> kConfig{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                          EGL_OPENGL_BIT, EGL_NONE};
  EGLint configs = 0;
  if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE ||
      eglChooseConfig(display_, kConfig.data(), &config_, 1, &configs) == EGL_FALSE || configs == 0)
    return;
  for (const ContextKind kind : kWantedContexts) {
    if (context_ == EGL_NO_CONTEXT)
      context_ = create_context(display_, config_, EGL_NO_CONTEXT, context_kind_ = kind);
  }
  if (context_ != EGL_NO_CONTEXT &&
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE)
    kind_ = load_opengl([](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); });
}

HeadlessGl::~HeadlessGl() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);  // which destroys the context
}

std::unique_ptr<HeadlessGl> HeadlessGl::open(GlKind least) {
  const auto attempt = [least](EGLenum platform, void* native) {
    auto gl = std::make_unique<HeadlessGl>(eglGetPlatformDisplay(platform, native, nullptr));
    return gl->kind_ == GlKind::kHardware || gl->kind_ == least ? std::move(gl) : nullptr;
  };
  for (EGLDeviceEXT device : egl_devices(least)) {
    if (auto gl = attempt(EGL_PLATFORM_DEVICE_EXT, device)) return gl;
  }
  return least == GlKind::kSoftware ? attempt(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY) : nullptr;
}

std::unique_ptr<SharedContext> HeadlessGl::share() const {
  EGLContext context =
      has_compute_shaders() ? create_context(display_, config_, context_, context_kind_) : EGL_NO_CONTEXT;
  return context != EGL_NO_CONTEXT ? std::make_unique<EglContext>(display_, context) : nullptr;
}

}  // namespace sandreel
