#pragma once

#include <string>

#include "support/picture.hpp"

namespace sandreel {

/// The picture of a built-in preset, which scripts/gallery has rendered.
ColourPicture preview_of(const std::string& preset);

}  // namespace sandreel
