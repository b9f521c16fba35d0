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
  Size size;  ///< With even sides.
};

constexpr const char* kRawFormat = "bgr0";

Frame make_frame(double time, const RawPicture& raw);

}  // namespace sandreel
