#include "platform/headless_gl.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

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

class EglGl final : public HeadlessGl {
 public:
  explicit EglGl(EGLDisplay display) : display_(display) {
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

  EglGl(const EglGl&) = delete;
  EglGl& operator=(const EglGl&) = delete;
  ~EglGl() override {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);  // which destroys the context
  }

  [[nodiscard]] bool is_at_least(GlKind least) const { return kind_ == GlKind::kHardware || kind_ == least; }
  [[nodiscard]] GlKind kind() const override { return kind_.value_or(GlKind::kSoftware); }

  [[nodiscard]] std::unique_ptr<SharedContext> share() const override {
    EGLContext context =
        has_compute_shaders() ? create_context(display_, config_, context_, context_kind_) : EGL_NO_CONTEXT;
    return context != EGL_NO_CONTEXT ? std::make_unique<EglContext>(display_, context) : nullptr;
  }

 private:
  EGLDisplay display_;
  EGLConfig config_ = nullptr;
  EGLContext context_ = EGL_NO_CONTEXT;
  ContextKind context_kind_{};
  std::optional<GlKind> kind_;  ///< Nothing if the display gave no context.
};

}  // namespace

std::unique_ptr<HeadlessGl> open_headless_gl(GlKind least) {
  const auto attempt = [least](EGLenum platform, void* native) {
    auto gl = std::make_unique<EglGl>(eglGetPlatformDisplay(platform, native, nullptr));
    return gl->is_at_least(least) ? std::move(gl) : nullptr;
  };
  for (EGLDeviceEXT device : egl_devices(least)) {
    if (auto gl = attempt(EGL_PLATFORM_DEVICE_EXT, device)) return gl;
  }
  return least == GlKind::kSoftware ? attempt(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY) : nullptr;
}

}  // namespace sandreel
