#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "platform/file_names.hpp"
#include "platform/files.hpp"
#include "platform/output_stream.hpp"

namespace sandreel {

enum class Ending { kComplete, kEarly };

/// Where a file is while it is being written.
enum class Draft {
  kPart,    ///< Under a name that ends in ".part".
  kUsable,  ///< Under its own name, or a free one like it, so that it can be found and played after a crash.
  kHeld,    ///< As kPart; and a stream gets nothing of it until it is committed.
};

/// A file that takes the place of another only when it is complete, so that a failure leaves what was there
/// before. A pipe, a device or an open descriptor is written through, as an OutputStream.
class OutputFile {
 public:
  /// Throws Error at once if the place cannot be written.
  explicit OutputFile(std::filesystem::path path, FileSet replaceable = {}, Draft draft = Draft::kPart);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Removes the file, unless it was committed.
  ~OutputFile();

  /// Where the bytes can be read back for now. Empty if they go straight to a stream.
  [[nodiscard]] const std::filesystem::path& working_path() const { return working_path_; }
  [[nodiscard]] bool seekable() const { return !working_path_.empty(); }

  /// Unbuffered: the system has the bytes when this returns.
  void write(std::string_view bytes);

  /// As lseek, for a file that is seekable.
  std::int64_t seek(std::int64_t offset, int whence);

  /// After a failure to write: drops what lies beyond `size` bytes.
  void cut_to(std::int64_t size);

  /// Replaces the bytes with those that `fill` writes to another file, unless it throws.
  void rewrite(const std::function<void(OutputFile&)>& fill);

  /// Throws Error if the bytes have not reached the file, or if that has been moved away.
  void check() const;

  /// Gives the file its name. It replaces only a replaceable file, and only if it is complete itself;
  /// otherwise it takes a free name beside it, and the user is told.
  void commit(Ending ending = Ending::kComplete);

  /// The same, but it throws Error rather than take another name.
  void commit_exactly();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void create(const std::filesystem::path& wanted,
              const std::function<Descriptor(const std::filesystem::path&)>& make);
  [[nodiscard]] bool in_place() const;
  [[nodiscard]] bool take_own_name(Ending ending) const;
  void send_held();

  std::filesystem::path path_;
  FileSet replaceable_;
  Draft draft_;
  std::filesystem::path final_path_;  ///< Behind any links, which stay links.
  std::filesystem::path working_path_;
  Descriptor file_;
  std::int64_t position_ = 0;
  std::optional<OutputStream> stream_;
  bool kept_ = false;
};

/// Writes a whole file under exactly that name, or changes nothing and throws Error.
void write_whole(const std::filesystem::path& path, std::string_view bytes, FileSet replaceable = {});

}  // namespace sandreel
