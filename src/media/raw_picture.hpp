#pragma once

#include <cstddef>
#include <cstdint>

#include "source/source.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// What the filters give: rows of pixels, each the bytes blue, green, red and one that is not used.
struct RawPicture {
  const std::uint8_t* bytes;
  std::ptrdiff_t stride;
  Size size;               ///< With even sides.
  bool has_shape = false;  ///< Under the picture lie as many rows again, with its opacity as grey.
};

constexpr const char* kRawFormat = "bgr0";

/// All the pixels that the filters give for a picture of that size.
constexpr Size raw_size(Size size, bool has_shape) { return {size.width, size.height * (has_shape ? 2 : 1)}; }

Frame make_frame(double time, const RawPicture& raw);

}  // namespace sandreel
