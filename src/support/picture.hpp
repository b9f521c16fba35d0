#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace sandreel {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(width) * height; }
  bool operator==(const Size&) const = default;
};

/// Rows of pixels without padding, the top row first.
template <typename Pixel>
struct Picture {
  Size size;
  std::vector<Pixel> pixels;

  Picture() = default;
  explicit Picture(Size new_size) : size(new_size), pixels(new_size.area()) {}

  Pixel* row(int y) {
    assert(y >= 0 && y < size.height);
    return pixels.data() + static_cast<std::ptrdiff_t>(y) * size.width;
  }
  [[nodiscard]] const Pixel* row(int y) const {
    assert(y >= 0 && y < size.height);
    return pixels.data() + static_cast<std::ptrdiff_t>(y) * size.width;
  }
};

using GreyPicture = Picture<std::uint8_t>;
using ColourPicture = Picture<std::uint32_t>;  ///< Each pixel is 0xAARRGGBB.

/// By BT.709's weights.
constexpr std::uint8_t brightness_of(std::uint32_t pixel) {
  return static_cast<std::uint8_t>(
      (54 * (pixel >> 16U & 255U) + 183 * (pixel >> 8U & 255U) + 19 * (pixel & 255U) + 128) >> 8U);
}

}  // namespace sandreel
