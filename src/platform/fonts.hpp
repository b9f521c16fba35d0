#pragma once

namespace sandreel {

/// Gives Fontconfig the system's fonts, as its current configuration. Call it before each use of that or
/// Pango.
void load_system_fonts();

/// Where the user finds their names.
extern const char* const kFontList;

}  // namespace sandreel
