#include "media/raw_picture.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace sandreel {
namespace {

static_assert(std::endian::native == std::endian::little, "a raw pixel is read as one word");

/// Of each byte.
std::uint32_t mean(std::uint32_t first, std::uint32_t second) {
  return (first | second) - ((first ^ second) >> 1U & 0x7F7F7F7FU);
}

}  // namespace

Frame make_frame(double time, const RawPicture& raw) {
  assert(raw.size.width % 2 == 0 && raw.size.height % 2 == 0);
  const auto row = [&](int y) { return reinterpret_cast<const std::uint32_t*>(raw.bytes + y * raw.stride); };
  const auto [width, height] = raw.size;
  const auto grey_from = [&](int top) {
    auto grey = std::make_shared<GreyPicture>(raw.size);
    for (int y = 0; y < raw.size.height; ++y)
      std::transform(row(top + y), row(top + y) + raw.size.width, grey->row(y),
                     [](std::uint32_t pixel) { return brightness_of(pixel); });
    return grey;
  };
  auto colour = std::make_shared<ColourPicture>(Size{width / 2, height / 2});
  for (int y = 0; y < height / 2; ++y) {
    const std::uint32_t* above = row(2 * y);
    const std::uint32_t* below = row(2 * y + 1);
    std::uint32_t* out = colour->row(y);
    for (std::ptrdiff_t x = 0; x < width / 2; ++x)
      out[x] = mean(mean(above[2 * x], above[2 * x + 1]), mean(below[2 * x], below[2 * x + 1])) | 0xFF000000U;
  }
  return {time, grey_from(0), std::move(colour), raw.has_shape ? grey_from(height) : nullptr};
}

}  // namespace sandreel
