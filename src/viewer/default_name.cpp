#include "viewer/default_name.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>

#include "output/output_file.hpp"
#include "support/folders.hpp"

namespace sandreel {
namespace {

constexpr std::size_t kLongestStem = 60;  // bytes

std::string short_stem(const std::string& path) {
  std::string stem = std::filesystem::path(path).stem();
  std::size_t end = std::min(stem.size(), kLongestStem);
  while (end > 0 && (static_cast<unsigned char>(stem[end]) & 0xC0U) == 0x80U) --end;  // not within a letter
  stem.resize(end);
  // Some file systems refuse these, and % would stand for a picture's number.
  std::ranges::replace_if(
      stem,
      [](char letter) { return std::string_view("%:*?\"<>|\\\n\t ").find(letter) != std::string_view::npos; },
      '_');
  return stem;
}

std::string local_time() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  localtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", &parts)};
}

}  // namespace

std::string default_name(const Video& video, std::string_view extension) {
  std::error_code problem;
  std::filesystem::path folder = std::filesystem::current_path(problem);
  if (problem || access(folder.c_str(), W_OK) != 0) folder = home_folder().value_or(folder);
  return free_name(folder /
                   fmt::format("sandreel-{}-{}{}", short_stem(video.bytes.name()), local_time(), extension));
}

}  // namespace sandreel
