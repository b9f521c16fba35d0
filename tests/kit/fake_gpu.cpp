// Preloaded, this passes software OpenGL off as a GPU, and tells standard error of some calls. EGL lists a
// broken device first. When a file named "reset" appears, the window's context is lost.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <SDL_video.h>
#include <dlfcn.h>
#include <glad/gl.h>

#include <cstdio>
#include <mutex>
#include <string>
#include <string_view>

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

char broken_device;
bool lost = false;

void tell(const std::string& call) { (void)std::fputs(("driver: " + call + "\n").c_str(), stderr); }

template <typename Function>
Function real_gl(const char* name) {
  return reinterpret_cast<Function>(REAL(SDL_GL_GetProcAddress)(name));
}

const GLubyte* get_string(GLenum name) {
  return name == GL_RENDERER ? reinterpret_cast<const GLubyte*>("Test GPU")
                             : real_gl<PFNGLGETSTRINGPROC>("glGetString")(name);
}

GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 nanoseconds) {
  static std::once_flag first;
  std::call_once(first, tell, "first fence");
  if (SDL_GL_GetCurrentContext() == nullptr) tell("called with no context");
  return real_gl<PFNGLCLIENTWAITSYNCPROC>("glClientWaitSync")(fence, flags, nanoseconds);
}

GLenum reset_status() {
  if (std::remove("reset") != 0) return GL_NO_ERROR;
  lost = true;
  return GL_UNKNOWN_CONTEXT_RESET_ARB;
}

EGLBoolean list_devices(EGLint most, EGLDeviceEXT* devices, EGLint* count) {
  devices[0] = &broken_device;
  const EGLBoolean listed = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(
      REAL(eglGetProcAddress)("eglQueryDevicesEXT"))(most - 1, devices + 1, count);
  ++*count;
  return listed;
}

const char* describe_device(EGLDeviceEXT /*device*/, EGLint /*name*/) { return ""; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): they take
// the place of SDL's and EGL's functions
extern "C" {

void* SDL_GL_GetProcAddress(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "glGetString") return reinterpret_cast<void*>(get_string);
  if (wanted == "glClientWaitSync") return reinterpret_cast<void*>(wait_for_fence);
  if (wanted == "glGetGraphicsResetStatusARB") return reinterpret_cast<void*>(reset_status);
  return REAL(SDL_GL_GetProcAddress)(name);
}

SDL_GLContext SDL_GL_CreateContext(SDL_Window* window) {
  SDL_GLContext context = REAL(SDL_GL_CreateContext)(window);
  if (context != nullptr) tell("context");
  lost = false;
  return context;
}

int SDL_GL_SetSwapInterval(int interval) {
  tell("swap interval " + std::to_string(interval));
  return REAL(SDL_GL_SetSwapInterval)(interval);
}

void SDL_GL_SwapWindow(SDL_Window* window) {
  if (!lost) REAL(SDL_GL_SwapWindow)(window);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "eglQueryDevicesEXT") return reinterpret_cast<void (*)()>(list_devices);
  if (wanted == "eglQueryDeviceStringEXT") return reinterpret_cast<void (*)()>(describe_device);
  return REAL(eglGetProcAddress)(name);
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void* native, const EGLAttrib* attributes) {
  if (platform == EGL_PLATFORM_DEVICE_EXT) tell(native == &broken_device ? "broken device" : "device");
  return native == &broken_device ? EGL_NO_DISPLAY
                                  : REAL(eglGetPlatformDisplay)(platform, native, attributes);
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                            const EGLint* attributes) {
  for (const EGLint* pair = attributes; *pair != EGL_NONE; pair += 2) {
    if (pair[0] == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY && pair[1] == EGL_LOSE_CONTEXT_ON_RESET)
      tell("context that tells of a reset");
  }
  return REAL(eglCreateContext)(display, config, shared, attributes);
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
