#include "platform/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>

#include "support/text.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

FileStatus status_from(const struct stat& status) {
  constexpr std::int64_t kLastSecond = 9'000'000'000;  // whose nanoseconds can be counted
  FileKind kind = FileKind::kDevice;
  if (S_ISREG(status.st_mode)) kind = FileKind::kRegular;
  if (S_ISDIR(status.st_mode)) kind = FileKind::kFolder;
  if (S_ISFIFO(status.st_mode)) kind = FileKind::kPipe;
  return {kind, status.st_dev, status.st_ino, status.st_size,
          std::clamp<std::int64_t>(status.st_mtim.tv_sec, 0, kLastSecond) * 1'000'000'000 +
              status.st_mtim.tv_nsec};
}

Descriptor create_with_mode(const fs::path& path, unsigned mode) {
  return Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
}

/// Fails with EINVAL where the file system cannot do it.
bool rename_atomically(const fs::path& from, const fs::path& to, unsigned how) {
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), how) == 0;
}

/// Locks a file, so that of several processes that may replace it, one does and the others then see that.
/// Another program may keep its own lock for ever, so the wait is short.
Descriptor wait_for_turn(const fs::path& path) {
  constexpr int kMaxTries = 300;
  Descriptor file = open_to_read(path);
  for (int tries = 0;
       tries < kMaxTries && flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return file;
}

}  // namespace

Descriptor Descriptor::copy_of(int number) { return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, 0)); }

bool Descriptor::close() { return ::close(std::exchange(number_, -1)) == 0; }

int standard_input() { return STDIN_FILENO; }
int standard_output() { return STDOUT_FILENO; }

FileStatus status_of(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? status_from(status) : FileStatus{};
}

FileStatus status_of(int descriptor) {
  if (isatty(descriptor) != 0) return {FileKind::kTerminal};
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? status_from(status) : FileStatus{};
}

Descriptor open_to_read(const fs::path& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

Descriptor open_stream_to_write(const fs::path& path) {
  return Descriptor(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

Descriptor create_file(const fs::path& path, const fs::path& like) {
  struct stat old {};
  if (stat(like.c_str(), &old) != 0) return create_with_mode(path, 0666);
  Descriptor file = create_private_file(path);
  if (!file) return file;
  // Only root can give a file away, and some file systems have no modes.
  [[maybe_unused]] const int owned = fchown(file.number(), old.st_uid, old.st_gid);
  (void)fchmod(file.number(), old.st_mode & 0777U);
  return file;
}

Descriptor create_private_file(const fs::path& path) { return create_with_mode(path, 0600); }

Descriptor create_nameless_file(const fs::path& folder) {
  std::string name = folder / "sandreel-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (file) (void)unlink(name.c_str());
  return file;
}

std::int64_t read_at(const Descriptor& file, std::int64_t offset, std::span<char> into) {
  return pread(file.number(), into.data(), into.size(), offset);
}

std::int64_t write_at(const Descriptor& file, std::int64_t offset, std::span<const char> bytes) {
  std::int64_t done = 0;
  for (ssize_t count = 0; count >= 0 && (done += count) < std::ssize(bytes);)
    count = pwrite(file.number(), bytes.data() + done, bytes.size() - done, offset + done);
  return done;
}

bool resize(const Descriptor& file, std::int64_t size) { return ftruncate(file.number(), size) == 0; }

bool flush_to_disk(const Descriptor& file) { return fsync(file.number()) == 0 || errno == EINVAL; }

bool rename_to_free_name(const fs::path& from, const fs::path& to) {
  if (rename_atomically(from, to, RENAME_NOREPLACE)) return true;
  // On a network disk, an empty file reserves the name.
  return errno == EINVAL && create_private_file(to) && std::rename(from.c_str(), to.c_str()) == 0;
}

bool rename_over(const fs::path& from, const fs::path& to,
                 const std::function<bool(const fs::path&)>& replaceable) {
  const Descriptor turn = wait_for_turn(to);
  if (!replaceable(to)) return rename_to_free_name(from, to);
  // Another file may take the name after that look, so the one that was displaced is looked at again.
  if (!rename_atomically(from, to, RENAME_EXCHANGE))
    return errno == EINVAL ? std::rename(from.c_str(), to.c_str()) == 0 : rename_to_free_name(from, to);
  if (replaceable(from)) {
    (void)std::remove(from.c_str());
    return true;
  }
  if (rename_atomically(from, to, RENAME_EXCHANGE)) errno = EEXIST;
  return false;
}

LinkTarget follow_links(const fs::path& path) {
  constexpr int kMaxLinks = 40;  // as in the kernel
  if (path == "-") return {path, standard_output()};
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

fs::path whole_path(const fs::path& path) {
  std::error_code problem;
  const fs::path whole = fs::absolute(path, problem);
  return problem ? path : whole;
}

fs::path tidy_path(const fs::path& path) { return whole_path(path).lexically_normal(); }

std::vector<fs::path> names_matching(const fs::path& word) { return {word}; }

std::string plain_name(const std::string& name) { return name; }

bool can_write_in(const fs::path& folder) { return access(folder.c_str(), W_OK) == 0; }

void remove_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

std::vector<fs::path> list_folder(const fs::path& folder, std::error_code& problem) {
  std::vector<fs::path> paths;
  for (fs::directory_iterator entry(folder, problem); entry != fs::directory_iterator();
       entry.increment(problem))
    paths.push_back(entry->path());
  return paths;
}

bool same_name(const fs::path& one, const fs::path& other) { return one == other; }

bool sorts_before(const fs::path& one, const fs::path& other) {
  const int order = strverscmp(lower_case(one.string()).c_str(), lower_case(other.string()).c_str());
  return order != 0 ? order < 0 : one < other;
}

}  // namespace sandreel
