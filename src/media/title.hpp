#pragma once

#include <string>
#include <vector>

#include "media/video.hpp"

namespace sandreel {

/// Words to draw in place of a video.
struct Title {
  std::string words;  ///< UTF-8. No sign in them has any meaning, but for the end of a line.

  /// A family, with any style after it, as in "DejaVu Serif Italic". Empty for a bold sans-serif.
  std::string font{};

  bool operator==(const Title&) const = default;
};

/// Unless the film or the window has a shape of its own.
constexpr float kTitleAspect = 16.F / 9;

/// Sets them as large as will fit, as a still picture. Throws Error for no words, an unknown font, or a
/// character that no font has. `name` stands for a file's.
Video open_title(const Title& title, float aspect, const std::string& name = "title");

/// Those on the system, sorted.
std::vector<std::string> font_families();

}  // namespace sandreel
