#include "platform/file_names.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <iterator>
#include <thread>

#include "platform/descriptor.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinks = 40;  // as in the kernel

enum class Renaming { kToFreeName, kExchange };

/// Fails with EINVAL where the system or the file system cannot do it.
bool rename_atomically([[maybe_unused]] const fs::path& from, [[maybe_unused]] const fs::path& to,
                       [[maybe_unused]] Renaming how) {
#ifdef RENAME_NOREPLACE
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(),
                   how == Renaming::kExchange ? RENAME_EXCHANGE : RENAME_NOREPLACE) == 0;
#else
  errno = EINVAL;
  return false;
#endif
}

bool rename_over(const fs::path& from, const fs::path& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

bool rename_to_free_name(const fs::path& from, const fs::path& to) {
  if (rename_atomically(from, to, Renaming::kToFreeName)) return true;
  // On a network disk, an empty file reserves the name.
  return errno == EINVAL && Descriptor(open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) &&
         rename_over(from, to);
}

/// Locks a file, so that of several processes that may replace it, one does and the others then see that.
/// Another program may keep its own lock for ever, so the wait is short.
Descriptor wait_for_turn(const fs::path& path) {
  constexpr int kMaxTries = 300;
  Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  for (int tries = 0;
       tries < kMaxTries && flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return file;
}

}  // namespace

FileSet FileSet::anything() {
  FileSet all;
  all.anything_ = true;
  return all;
}

std::optional<FileSet::Identity> FileSet::identity_of(const fs::path& path) {
  struct stat status {};
  std::error_code ignored;
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return Identity{status.st_dev, status.st_ino, status.st_size, fs::last_write_time(path, ignored)};
}

void FileSet::add(const fs::path& path) {
  const std::optional<Identity> identity = identity_of(path);
  if (!identity) return;
  if (files_.use_count() != 1)
    files_ = std::make_shared<std::set<Identity>>(files_ ? *files_ : std::set<Identity>());
  files_->insert(*identity);
}

bool FileSet::holds(const fs::path& path) const {
  const std::optional<Identity> identity = identity_of(path);
  return identity && (anything_ || (files_ && files_->contains(*identity)));
}

bool take_name(const fs::path& from, const fs::path& to, const FileSet& replaceable) {
  const Descriptor turn = replaceable.holds(to) ? wait_for_turn(to) : Descriptor();
  if (!replaceable.holds(to)) return rename_to_free_name(from, to);
  // Another file may take the name after that look, so the one that was displaced is looked at again.
  if (!rename_atomically(from, to, Renaming::kExchange))
    return errno == EINVAL ? rename_over(from, to) : rename_to_free_name(from, to);
  if (replaceable.holds(from)) {
    (void)std::remove(from.c_str());
    return true;
  }
  if (rename_atomically(from, to, Renaming::kExchange)) errno = EEXIST;
  return false;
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

bool make_folder(const fs::path& path) { return mkdir(path.c_str(), 0777) == 0; }

fs::path free_name(const fs::path& wanted) {
  const auto is_free = [](const fs::path& name) {
    struct stat status {};
    const bool taken = lstat(name.c_str(), &status) == 0;
    errno = EEXIST;
    return !taken;
  };
  return take_free_name(wanted, is_free).value_or(wanted);
}

LinkTarget follow_links(const fs::path& path) {
  if (path == "-") return {path, STDOUT_FILENO};
  std::error_code ignored;

  fs::path target = path;
  for (int links = 0; links < kMaxLinks; ++links) {
    const fs::path folder = fs::canonical(fs::absolute(target, ignored).parent_path(), ignored);
    const std::string name = target.filename().string();
    int number = 0;
    if ((folder == "/dev/fd" || folder == fmt::format("/proc/{}/fd", getpid())) &&
        std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc{})
      return {target, number};
    const fs::path next = fs::read_symlink(target, ignored);
    if (next.empty()) break;
    target = folder / next;
  }
  return {target, std::nullopt};
}

bool same_file(const fs::path& first, const fs::path& second) {
  std::error_code problem;
  if (fs::equivalent(first, second, problem)) return true;
  const auto [one, one_descriptor] = follow_links(first);
  const auto [other, other_descriptor] = follow_links(second);
  if (one_descriptor || other_descriptor) return one_descriptor == other_descriptor;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(one, problem), problem);
  return !problem && resolved == fs::weakly_canonical(fs::absolute(other, problem), problem);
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

fs::path NumberedNames::name(long number) const {
  return fmt::format("{}{:0{}}{}", before_, number, std::max(digits_, 1), after_);
}

std::vector<fs::path> NumberedNames::existing(long first) const {
  const fs::path sample = name(1);
  const std::size_t stem = fs::path(before_).filename().string().size();
  std::set<long> numbers;
  std::error_code ignored;
  for (const auto& entry :
       fs::directory_iterator(sample.has_parent_path() ? sample.parent_path() : ".", ignored)) {
    const std::string file = entry.path().filename().string();
    long number = -1;
    if (file.size() <= stem + after_.size()) continue;
    std::from_chars(&file[stem], &file[file.size() - after_.size()], number);
    if (number >= first && name(number).filename() == file) numbers.insert(number);
  }
  std::vector<fs::path> found;
  std::ranges::transform(numbers, std::back_inserter(found), [this](long number) { return name(number); });
  return found;
}

}  // namespace sandreel
