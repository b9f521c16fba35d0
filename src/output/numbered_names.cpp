#include "output/numbered_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace sandreel {

namespace fs = std::filesystem;

NumberedNames::NumberedNames(const std::string& path) {
  const std::size_t percent = path.rfind('%');
  if (percent != std::string::npos && percent >= path.size() - fs::path(path).filename().string().size()) {
    const std::size_t letter = path.find_first_not_of("0123456789", percent + 1);
    if (letter <= percent + 3 && path[letter] == 'd') {
      digits_ = 1;
      std::from_chars(&path[percent + 1], &path[letter], digits_);
      before_ = path.substr(0, percent);
      after_ = path.substr(letter + 1);
      return;
    }
  }
  after_ = fs::path(path).extension();
  before_ = path.substr(0, path.size() - after_.size()) + "-";
}

std::string NumberedNames::name(long number) const {
  return fmt::format("{}{:0{}}{}", before_, number, std::max(digits_, 1), after_);
}

std::vector<std::string> NumberedNames::existing() const {
  const fs::path sample = name(1);
  const std::size_t stem = fs::path(before_).filename().string().size();
  std::vector<std::string> found;
  std::error_code ignored;
  for (const auto& entry :
       fs::directory_iterator(sample.has_parent_path() ? sample.parent_path() : ".", ignored)) {
    const std::string file = entry.path().filename();
    long number = 0;
    if (file.size() <= stem + after_.size()) continue;
    std::from_chars(&file[stem], &file[file.size() - after_.size()], number);
    if (number > 0 && fs::path(name(number)).filename() == file) found.push_back(name(number));
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace sandreel
