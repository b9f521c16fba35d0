#include "film/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "platform/file_names.hpp"
#include "platform/places.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestStem = 60;  // bytes

std::string short_stem(const fs::path& path) {
  std::string stem = path.stem().string();
  std::size_t end = std::min(stem.size(), kLongestStem);
  while (end > 0 && (static_cast<unsigned char>(stem[end]) & 0xC0U) == 0x80U)
    --end;  // not within a UTF-8 character
  stem.resize(end);
  // Some file systems refuse these, and % would stand for a picture's number.
  std::ranges::replace_if(
      stem,
      [](char letter) { return std::string_view("%:*?\"<>|\\\n\t ").find(letter) != std::string_view::npos; },
      '_');
  return stem;
}

}  // namespace

fs::path default_name(const fs::path& video, std::string_view extension) {
  return free_name(default_output_folder() /
                   fmt::format("sandreel-{}-{}{}", short_stem(video), local_time_text(), extension));
}

}  // namespace sandreel
