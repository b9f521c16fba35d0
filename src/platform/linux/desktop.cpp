#include "platform/desktop.hpp"

#include <SDL_syswm.h>

#ifdef SDL_VIDEO_DRIVER_X11
#include <X11/Xatom.h>
#include <X11/Xutil.h>

#include "support/owned.hpp"
#endif

namespace sandreel {

#ifdef SDL_VIDEO_DRIVER_X11

std::optional<float> chosen_dpi() {
  const Owned<::Display, XCloseDisplay> display(XOpenDisplay(nullptr));
  const char* text = display ? XGetDefault(display.get(), "Xft", "dpi") : nullptr;
  const double dpi = text == nullptr ? 0 : SDL_atof(text);
  return dpi > 0 ? std::optional(static_cast<float>(dpi)) : std::nullopt;
}

std::optional<char> typed_character(const SDL_SysWMEvent& event) {
  if (event.msg->subsystem != SDL_SYSWM_X11 || event.msg->msg.x11.event.type != KeyPress) return std::nullopt;
  XKeyEvent& key = event.msg->msg.x11.event.xkey;
  char typed = 0;
  XLookupString(&key, &typed, 1, nullptr, nullptr);
  const bool chord = (key.state & static_cast<unsigned>(ControlMask | Mod1Mask)) != 0;
  return !chord && typed >= ' ' && typed <= '~' ? std::optional(typed) : std::nullopt;
}

std::string dropped_text(SDL_Window* window) {
  constexpr long kMostWords = 1 << 16;
  SDL_SysWMinfo found{};
  SDL_GetVersion(&found.version);
  if (SDL_GetWindowWMInfo(window, &found) != SDL_TRUE || found.subsystem != SDL_SYSWM_X11) return "";
  Atom type = 0;
  int bits = 0;
  unsigned long count = 0;
  unsigned long left = 0;
  unsigned char* bytes = nullptr;
  // SDL has the drop put into this property, and leaves it there.
  XGetWindowProperty(found.info.x11.display, found.info.x11.window, XA_PRIMARY, 0, kMostWords, True,
                     AnyPropertyType, &type, &bits, &count, &left, &bytes);
  const Owned<unsigned char, XFree> text(bytes);
  return text && bits == 8 ? std::string(bytes, bytes + count) : "";
}

#else

std::optional<float> chosen_dpi() { return std::nullopt; }
std::optional<char> typed_character(const SDL_SysWMEvent& /*event*/) { return std::nullopt; }
std::string dropped_text(SDL_Window* /*window*/) { return ""; }

#endif

// SDL has every drop put into the window's property.
void accept_dropped_text(SDL_Window* /*window*/) {}

}  // namespace sandreel
