#pragma once
// The system's calls for files. One that fails returns false, a negative number or no descriptor, and sets
// errno.
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace sandreel {

/// Owns an open file: a descriptor, or on Windows a handle. A negative number is none. No child inherits it.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close();
  }

  static Descriptor copy_of(int number);
  bool close();

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

int standard_input();
int standard_output();

struct FileStatus {
  enum class Kind { kNone, kRegular, kFolder, kPipe, kTerminal, kDevice };

  Kind kind = Kind::kNone;
  std::uint64_t disk = 0;
  std::uint64_t number = 0;  ///< On that disk.
  std::int64_t size = 0;
  std::int64_t changed = 0;  ///< A time, in the system's finest unit.

  auto operator<=>(const FileStatus&) const = default;
};

using FileKind = FileStatus::Kind;

/// Follows links. Only an open file is known for a terminal.
FileStatus status_of(const std::filesystem::path& path);
FileStatus status_of(int descriptor);

// Neither waits for the other end of a named pipe. The second fails with ENXIO if there is none.
Descriptor open_to_read(const std::filesystem::path& path);
Descriptor open_stream_to_write(const std::filesystem::path& path);

/// Fails with EEXIST if the name is taken. Those may use the new file who may use `like`, if that is given.
Descriptor create_file(const std::filesystem::path& path, const std::filesystem::path& like = {});
Descriptor create_private_file(const std::filesystem::path& path);

/// One that goes when it is closed, and in which what was never written takes no room.
Descriptor create_nameless_file(const std::filesystem::path& folder);

/// Returns the number of bytes, which is less than was asked for only at the end.
std::int64_t read_at(const Descriptor& file, std::int64_t offset, std::span<char> into);

/// Returns the number of bytes, which is less than was given only after a failure.
std::int64_t write_at(const Descriptor& file, std::int64_t offset, std::span<const char> bytes);

bool resize(const Descriptor& file, std::int64_t size);
bool flush_to_disk(const Descriptor& file);

/// Fails with EEXIST if the name is taken.
bool rename_to_free_name(const std::filesystem::path& from, const std::filesystem::path& to);

/// Fails with EEXIST unless the file that would go is still `replaceable`, and with EBUSY if another program
/// keeps it from going.
bool rename_over(const std::filesystem::path& from, const std::filesystem::path& to,
                 const std::function<bool(const std::filesystem::path&)>& replaceable);

/// Where a path leads when its links are followed. Nothing need be there yet.
struct LinkTarget {
  std::filesystem::path path;
  std::optional<int> descriptor;  ///< Of this process, for "-" and for names such as /dev/stdout.
};

LinkTarget follow_links(const std::filesystem::path& path);

/// From the root. The second has no "." or "..". The standard library's own calls would take a share's name,
/// on Windows, for a folder's.
std::filesystem::path whole_path(const std::filesystem::path& path);
std::filesystem::path tidy_path(const std::filesystem::path& path);

/// For a word of the command line, whose * and ? Windows' shells leave to the program. It stands for itself
/// if it matches nothing.
std::vector<std::filesystem::path> names_matching(const std::filesystem::path& word);

/// Without the prefix that Windows' own programs give a long path.
std::string plain_name(const std::string& name);

bool can_write_in(const std::filesystem::path& folder);

/// With all that is in it, as far as that can be removed. Links are not followed.
void remove_folder(const std::filesystem::path& folder);

/// The paths in a folder, in no order.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder, std::error_code& problem);

/// Windows takes no heed of the letters' case.
bool same_name(const std::filesystem::path& one, const std::filesystem::path& other);

/// As in a file manager: by letters whatever their case, and with "2" before "10".
bool sorts_before(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace sandreel
