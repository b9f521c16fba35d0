#include "platform/x11.hpp"

#include <SDL_syswm.h>

#ifdef SDL_VIDEO_DRIVER_X11
#include <X11/Xutil.h>

#include "support/owned.hpp"
#endif

namespace sandreel {

#ifdef SDL_VIDEO_DRIVER_X11

std::optional<float> x11_font_dpi() {
  const Owned<::Display, XCloseDisplay> display(XOpenDisplay(nullptr));
  const char* text = display ? XGetDefault(display.get(), "Xft", "dpi") : nullptr;
  const double dpi = text == nullptr ? 0 : SDL_atof(text);
  return dpi > 0 ? std::optional(static_cast<float>(dpi)) : std::nullopt;
}

std::optional<char> x11_typed_character(const SDL_SysWMEvent& event) {
  if (event.msg->subsystem != SDL_SYSWM_X11 || event.msg->msg.x11.event.type != KeyPress) return std::nullopt;
  XKeyEvent& key = event.msg->msg.x11.event.xkey;
  char typed = 0;
  XLookupString(&key, &typed, 1, nullptr, nullptr);
  const bool chord = (key.state & static_cast<unsigned>(ControlMask | Mod1Mask)) != 0;
  return !chord && typed >= ' ' && typed <= '~' ? std::optional(typed) : std::nullopt;
}

#else

std::optional<float> x11_font_dpi() { return std::nullopt; }
std::optional<char> x11_typed_character(const SDL_SysWMEvent& /*event*/) { return std::nullopt; }

#endif

}  // namespace sandreel
