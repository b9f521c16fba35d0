#pragma once
// What SDL does not tell of the desktop.
#include <SDL_events.h>

#include <optional>
#include <string>

namespace sandreel {

/// X11's resource Xft.dpi, which is where its desktops keep the scale that the user has chosen.
std::optional<float> chosen_dpi();

/// For an SDL_SYSWMEVENT that is a key press under X11: the ASCII character that the layout gives it, with no
/// input method.
std::optional<char> typed_character(const SDL_SysWMEvent& event);

/// SDL takes only files. After these, an SDL_DROPCOMPLETE that follows no file may have brought text, such as
/// a link.
void accept_dropped_text(SDL_Window* window);
std::string dropped_text(SDL_Window* window);

}  // namespace sandreel
