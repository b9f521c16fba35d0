#include "film/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "platform/output_file.hpp"
#include "platform/system.hpp"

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

NumberedNames::NumberedNames(const fs::path& pattern) {
  const std::string path = pattern.string();
  const std::size_t percent = path.rfind('%');
  if (percent != std::string::npos && percent >= path.size() - pattern.filename().string().size()) {
    const std::size_t letter = path.find_first_not_of("0123456789", percent + 1);
    if (letter <= percent + 3 && path[letter] == 'd') {
      digits_ = 1;
      std::from_chars(&path[percent + 1], &path[letter], digits_);
      before_ = path.substr(0, percent);
      after_ = path.substr(letter + 1);
      return;
    }
  }
  after_ = pattern.extension().string();
  before_ = path.substr(0, path.size() - after_.size()) + "-";
}

fs::path NumberedNames::name(long number) const {
  return fmt::format("{}{:0{}}{}", before_, number, std::max(digits_, 1), after_);
}

std::vector<fs::path> NumberedNames::existing() const {
  const fs::path sample = name(1);
  const std::size_t stem = fs::path(before_).filename().string().size();
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const auto& entry :
       fs::directory_iterator(sample.has_parent_path() ? sample.parent_path() : ".", ignored)) {
    const std::string file = entry.path().filename().string();
    long number = 0;
    if (file.size() <= stem + after_.size()) continue;
    std::from_chars(&file[stem], &file[file.size() - after_.size()], number);
    if (number > 0 && name(number).filename() == file) found.push_back(name(number));
  }
  std::ranges::sort(found);
  return found;
}

fs::path default_name(const fs::path& video, std::string_view extension) {
  return free_name(default_output_folder() /
                   fmt::format("sandreel-{}-{}{}", short_stem(video), local_time_text(), extension));
}

}  // namespace sandreel
