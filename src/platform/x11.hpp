#pragma once
// What SDL does not tell of an X11 desktop. Each gives nothing on any other.
#include <SDL_events.h>

#include <optional>
#include <string>

namespace sandreel {

/// The resource Xft.dpi, which is where desktops keep the scale that the user has chosen.
std::optional<float> x11_font_dpi();

/// For an SDL_SYSWMEVENT that is a key press: the ASCII character that the layout gives it, with no input
/// method.
std::optional<char> x11_typed_character(const SDL_SysWMEvent& event);

/// What was just dropped on the window. SDL keeps only the files of it, and says nothing of a link.
std::string x11_dropped_text(SDL_Window* window);

}  // namespace sandreel
