#include "platform/file_names.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <iterator>

#include "support/owned.hpp"

namespace sandreel {

namespace fs = std::filesystem;

FileSet FileSet::anything() {
  FileSet all;
  all.anything_ = true;
  return all;
}

void FileSet::add(const FileStatus& file) {
  if (file.kind != FileKind::kRegular) return;
  if (files_.use_count() != 1)
    files_ = std::make_shared<std::set<FileStatus>>(files_ ? *files_ : std::set<FileStatus>());
  files_->insert(file);
}

bool FileSet::holds(const fs::path& path) const {
  const FileStatus file = status_of(path);
  return file.kind == FileKind::kRegular && (anything_ || (files_ && files_->contains(file)));
}

bool take_name(const fs::path& from, const fs::path& to, const FileSet& replaceable) {
  if (!replaceable.holds(to)) return rename_to_free_name(from, to);
  return rename_over(from, to, [&](const fs::path& file) { return replaceable.holds(file); });
}

std::optional<fs::path> take_free_name(const fs::path& wanted,
                                       const std::function<bool(const fs::path&)>& take) {
  fs::path name = wanted;
  for (int number = 2; !take(name); ++number) {
    if (errno != EEXIST) return std::nullopt;
    name.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  return name;
}

bool make_folder(const fs::path& path) {
  std::error_code problem;
  const bool made = fs::create_directory(path, problem);
  errno = problem ? problem.value() : EEXIST;
  return made;
}

fs::path free_name(const fs::path& wanted) {
  const auto is_free = [](const fs::path& name) {
    std::error_code ignored;
    const bool taken = fs::exists(fs::symlink_status(name, ignored));
    errno = EEXIST;
    return !taken;
  };
  return take_free_name(wanted, is_free).value_or(wanted);
}

std::string local_time_text() {
  const Owned<GDateTime, g_date_time_unref> now(g_date_time_new_now_local());
  return Owned<char, g_free>(g_date_time_format(now.get(), "%Y%m%d-%H%M%S")).get();
}

bool same_file(const fs::path& first, const fs::path& second) {
  if (const FileStatus file = status_of(first); file.number != 0 && file == status_of(second)) return true;
  std::error_code problem;
  const auto [one, one_descriptor] = follow_links(first);
  const auto [other, other_descriptor] = follow_links(second);
  if (one_descriptor || other_descriptor) return one_descriptor == other_descriptor;
  const fs::path resolved = fs::weakly_canonical(whole_path(one), problem);
  return !problem && same_name(resolved, fs::weakly_canonical(whole_path(other), problem));
}

NumberedNames::NumberedNames(const fs::path& pattern) {
  const std::string path = pattern.string();
  const std::size_t percent = path.rfind('%');
  if (percent != std::string::npos && percent >= path.size() - pattern.filename().string().size()) {
    const std::size_t letter = path.find_first_not_of("0123456789", percent + 1);
    if (letter <= percent + 3 && path[letter] == 'd') {
      has_placeholder_ = true;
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

fs::path NumberedNames::name(std::int64_t number) const {
  return fmt::format("{}{:0{}}{}", before_, number, std::max(digits_, 1), after_);
}

std::vector<fs::path> NumberedNames::existing(std::int64_t first) const {
  const fs::path sample = name(1);
  const std::size_t stem = fs::path(before_).filename().string().size();
  std::set<std::int64_t> numbers;
  std::error_code ignored;
  for (const fs::path& path : list_folder(sample.has_parent_path() ? sample.parent_path() : ".", ignored)) {
    const std::string file = path.filename().string();
    std::int64_t number = -1;
    if (file.size() <= stem + after_.size()) continue;
    std::from_chars(&file[stem], &file[file.size() - after_.size()], number);
    if (number >= first && same_name(name(number).filename(), file)) numbers.insert(number);
  }
  std::vector<fs::path> found;
  std::ranges::transform(numbers, std::back_inserter(found),
                         [this](std::int64_t number) { return name(number); });
  return found;
}

}  // namespace sandreel
