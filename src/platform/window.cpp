#include "platform/window.hpp"

#include <SDL.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "platform/desktop.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

bool has_screen() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return driver != "offscreen" && driver != "dummy" && driver != "evdev";
}

/// SDL makes a context current only with a window, so it has one that is never shown.
class UnseenContext final : public SharedContext {
 public:
  UnseenContext()
      : window_(SDL_CreateWindow("", 0, 0, 16, 16, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN)),
        context_(window_ ? SDL_GL_CreateContext(window_.get()) : nullptr) {}

  bool make_current() override { return context_ && SDL_GL_MakeCurrent(window_.get(), context_.get()) == 0; }
  void release() override { SDL_GL_MakeCurrent(window_.get(), nullptr); }

 private:
  Owned<SDL_Window, SDL_DestroyWindow> window_;
  Owned<void, SDL_GL_DeleteContext> context_;
};

}  // namespace

Display::Display() {
  // SDL 3 would report a Russian layout as a Latin one, and Events could not give its keys their places.
  SDL_SetHint("SDL_KEYCODE_OPTIONS", "none");
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");  // Events does that: the GPU solver has a window too
  SDL_SetHint(SDL_HINT_APP_NAME, "sandreel");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");  // points grow with each screen's scale, as under Wayland
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  // Looking for Wayland where no session exists only prints an error.
  if (SDL_getenv("WAYLAND_DISPLAY") == nullptr && SDL_getenv("XDG_RUNTIME_DIR") == nullptr) {
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,cocoa,windows,KMSDRM,offscreen");
  }
  if (SDL_Init(SDL_INIT_VIDEO) == 0 && has_screen()) return;
  SDL_Quit();
  throw Error("there is no display to play on; 'sandreel render VIDEO -o out.mp4' needs none");
}

Display::~Display() { SDL_Quit(); }

Size Display::usable_size() {
  SDL_Rect bounds{0, 0, 1280, 800};
  SDL_GetDisplayUsableBounds(0, &bounds);
  return {bounds.w, bounds.h};
}

void Display::keep_awake(bool on) { on ? SDL_DisableScreenSaver() : SDL_EnableScreenSaver(); }

float Display::scale() {
  constexpr float kUsualDpi = 96;
  if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11") return 1;
  if (const std::optional<float> chosen = chosen_dpi())
    return std::round(4 * std::clamp(*chosen / kUsualDpi, 0.5F, 4.F)) / 4;
  float dpi = 0;
  if (SDL_GetDisplayDPI(0, nullptr, &dpi, nullptr) != 0) return 1;
  // Some screens claim to be a few centimetres wide.
  const float max = std::max(static_cast<float>(usable_size().height) / 700, 1.F);
  return std::floor(4 * std::clamp(dpi / kUsualDpi, 1.F, max)) / 4;
}

Window::Window(const Display& /*display*/, const std::string& title, Size size, Style style) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
    SDL_GL_SetAttribute(channel, 8);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  if (kDebugGl) SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_DEBUG_FLAG);
  Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
  if (style == Style::kFullscreen) flags |= SDL_WINDOW_FULLSCREEN_DESKTOP;
  if (style == Style::kHidden) flags |= SDL_WINDOW_HIDDEN;
  window_.reset(SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width,
                                 size.height, flags));
  renew_context();
  const std::string_view bitmap = embedded("assets/desktop/sandreel.bmp");
  const Owned<SDL_Surface, SDL_FreeSurface> icon(
      SDL_LoadBMP_RW(SDL_RWFromConstMem(bitmap.data(), count_of(bitmap)), 1));
  SDL_SetWindowIcon(window_.get(), icon.get());
  SDL_SetWindowMinimumSize(window_.get(), 16, 16);
  accept_dropped_text(window_.get());
}

void Window::renew_context() {
  context_.reset();
  SDL_GL_SetAttribute(SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 0);
  for (const auto [major, tells_of_loss] : kWantedContexts) {
    if (!window_ || context_) break;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, major);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, tells_of_loss
                                                               ? SDL_GL_CONTEXT_RESET_LOSE_CONTEXT
                                                               : SDL_GL_CONTEXT_RESET_NO_NOTIFICATION);
    context_.reset(SDL_GL_CreateContext(window_.get()));
  }
  const std::optional<GlKind> kind = context_ ? load_opengl(SDL_GL_GetProcAddress) : std::nullopt;
  if (!kind) {
    throw Error(
        fmt::format("OpenGL 3.3 is not available ({}); 'sandreel render' works without it", SDL_GetError()));
  }
  software_gl_ = kind == GlKind::kSoftware;
  context_lost_ = false;
  synchronised_ = set_swap_interval();
}

bool Window::set_swap_interval() const {
  return SDL_GL_SetSwapInterval(software_gl_ ? 0 : 1) == 0 && !software_gl_;
}

bool Window::context_lost() { return context_lost_ = context_lost_ || gpu_was_reset(); }

std::unique_ptr<SharedContext> Window::share_context() const {
  if (!has_compute_shaders()) return nullptr;
  SDL_GL_SetAttribute(SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 1);
  auto shared = std::make_unique<UnseenContext>();
  SDL_GL_MakeCurrent(window_.get(), context_.get());
  (void)set_swap_interval();  // which a new context resets, under EGL and Wayland
  return shared;
}

Size Window::size_in_pixels() const {
  Size size;
  SDL_GL_GetDrawableSize(window_.get(), &size.width, &size.height);
  return size;
}

Size Window::size_in_points() const {
  Size size;
  SDL_GetWindowSize(window_.get(), &size.width, &size.height);
  return size;
}

double Window::refresh_interval() const {
  SDL_DisplayMode mode{};
  SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(window_.get()), &mode);
  return 1.0 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

bool Window::minimised() const {
  return (SDL_GetWindowFlags(window_.get()) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) != 0;
}

bool Window::fullscreen() const { return (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0; }

void Window::set_fullscreen(bool on) {
  SDL_SetWindowFullscreen(window_.get(), on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Window::set_title(const std::string& title) { SDL_SetWindowTitle(window_.get(), title.c_str()); }

// A compositor may make a hidden window wait a second for each swap.
void Window::present() {
  if (!minimised()) SDL_GL_SwapWindow(window_.get());
}

}  // namespace sandreel
