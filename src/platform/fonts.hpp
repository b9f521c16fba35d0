#pragma once

namespace sandreel {

/// Gives Fontconfig the system's fonts, as its current configuration. Call it before each use of that or
/// Pango.
void load_system_fonts();

}  // namespace sandreel
