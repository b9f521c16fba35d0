#include "media/exif.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

namespace sandreel {
namespace {

/// 0 if it lies past the end.
std::size_t number_at(std::string_view bytes, std::size_t at, std::size_t size, std::endian order) {
  if (at + size > bytes.size()) return 0;
  std::size_t number = 0;
  for (std::size_t k = 0; k < size; ++k)
    number =
        number << 8U | static_cast<unsigned char>(bytes[at + (order == std::endian::big ? k : size - 1 - k)]);
  return number;
}

/// EXIF data has the form of a TIFF file.
std::string_view exif_in(std::string_view file) {
  if (file.starts_with("\x89PNG")) {
    for (std::size_t at = 8; at + 8 <= file.size();) {
      const std::size_t size = number_at(file, at, 4, std::endian::big);
      if (file.substr(at + 4, 4) == "eXIf") return file.substr(at + 8, size);
      at += size + 12;
    }
  } else if (file.starts_with("RIFF")) {
    for (std::size_t at = 12; at + 8 <= file.size();) {
      const std::size_t size = number_at(file, at + 4, 4, std::endian::little);
      if (file.substr(at, 4) == "EXIF") return file.substr(at + 8, size);
      at += size + size % 2 + 8;
    }
  }
  return file;
}

}  // namespace

int exif_orientation(std::string_view file) {
  constexpr std::size_t kOrientationTag = 0x112;
  constexpr std::size_t kEntryBytes = 12;
  std::string_view tiff = exif_in(file);
  // Some programs keep the prefix that it has in a JPEG.
  if (tiff.starts_with("Exif")) tiff.remove_prefix(std::min<std::size_t>(6, tiff.size()));
  const std::endian order = tiff.starts_with("MM") ? std::endian::big : std::endian::little;
  const auto number = [&](std::size_t at, std::size_t size) { return number_at(tiff, at, size, order); };
  if (number(2, 2) != 42) return 1;
  const std::size_t directory = number(4, 4);
  for (std::size_t k = 0; k < number(directory, 2); ++k) {
    const std::size_t entry = directory + 2 + k * kEntryBytes;
    const auto value = static_cast<int>(number(entry + 8, 2));
    if (number(entry, 2) == kOrientationTag && value >= 1 && value <= 8) return value;
  }
  return 1;
}

}  // namespace sandreel
