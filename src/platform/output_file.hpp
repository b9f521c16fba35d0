#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>

#include "support/owned.hpp"

namespace sandreel {

enum class Ending { kComplete, kEarly };

/// What a file is called while it is being written.
enum class Draft {
  kPart,    ///< A name that ends in ".part".
  kUsable,  ///< Its own name, or a free one like it, so that it can be found and played after a crash.
};

/// A file that takes the place of another only when it is complete, so that a failure leaves what was there
/// before. A pipe or a device is written directly, and "-" is standard output.
class OutputFile {
 public:
  /// Throws Error at once if the place cannot be written.
  explicit OutputFile(std::filesystem::path path, Draft draft = Draft::kPart);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Removes the file, unless it was committed.
  ~OutputFile();

  /// Where the bytes go for now, for a library that opens files itself.
  [[nodiscard]] const std::filesystem::path& working_path() const { return working_path_; }
  [[nodiscard]] bool is_stream() const { return stream_; }

  /// Unbuffered: the system has the bytes when this returns.
  void write(std::string_view bytes);

  /// Gives the file its name. It replaces only a file that was there from the start, and only if it is
  /// complete itself; otherwise it takes a free name beside it, and the user is told.
  void commit(Ending ending = Ending::kComplete);

  /// After a failure to write: drops what lies beyond `size` bytes.
  void cut_to(std::int64_t size);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  static void close(std::FILE* file);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path final_path_;  ///< Empty for a stream, and once the file is committed.
  std::filesystem::path working_path_;
  Draft draft_;
  bool stream_ = true;
  bool replaces_ = false;
  Owned<std::FILE, close> file_;
};

/// `wanted` if nothing has that name, or else the first of "NAME-2.EXT", "NAME-3.EXT"... that nothing has.
std::filesystem::path free_name(const std::filesystem::path& wanted);

/// Writes a whole file, in place of any that is there, or leaves that as it was and throws Error.
void write_whole(const std::filesystem::path& path, std::string_view bytes);

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& first, const std::filesystem::path& second);

}  // namespace sandreel
