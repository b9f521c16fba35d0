#pragma once

#include <string_view>

namespace sandreel {

/// The EXIF orientation of a PNG, WebP or TIFF file, from 1 to 8. It is 1, upright, if the file gives none.
int exif_orientation(std::string_view file);

}  // namespace sandreel
