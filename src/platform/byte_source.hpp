#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sandreel {

/// Asked often during a wait, which ends once it is true.
using Cancelled = std::function<bool()>;

/// The cause that is given when a wait ends so.
constexpr const char* kStoppedReading = "stopped while it was being read";

/// The bytes of a file, a link or a pipe. FFmpeg reads through this and never sees a path, so no name can be
/// taken for a protocol or a pattern.
class ByteSource {
 public:
  enum class Access {
    kLocal,       ///< Any thread may read any part, and does not wait.
    kInParts,     ///< The same, but it waits for a server to send that part,
    kInOrder,     ///< or all that lies before it.
    kInSegments,  ///< The same, and their size is not known.
    kOnce         ///< One reader gets them as they come: each read begins where the last has ended.
  };

  /// Opens a file, or a pipe without waiting for its writer. Throws Error if it is neither, or is empty.
  static std::shared_ptr<ByteSource> open(const std::filesystem::path& path);
  static std::shared_ptr<ByteSource> in_memory(std::string name, std::string_view bytes);

  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Access access() const { return access_; }

  /// 0 if it is not known.
  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Returns the number of bytes read, which is 0 at the end. Throws Error, also if a wait is cancelled.
  virtual std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) = 0;

  /// Once for each time that a reader has waited long.
  virtual std::optional<std::string> take_warning() { return std::nullopt; }

 protected:
  ByteSource(std::string name, Access access, std::int64_t size = 0)
      : name_(std::move(name)), access_(access), size_(size) {}

 private:
  std::string name_;
  Access access_;
  std::int64_t size_;
};

/// For messages. It holds no link's secrets.
std::string input_name(const std::filesystem::path& path);

/// From the start to the end, or until there are `most`.
std::string read_up_to(ByteSource& source, std::size_t most, const Cancelled& cancelled);

/// Whether the path leads to a pipe; or is "-", and no file was redirected to that.
bool is_pipe(const std::filesystem::path& path);

/// The standard output of a Child that works in a folder of its own. At the end, `on_end` gets the last of
/// its standard error, and may throw.
std::shared_ptr<ByteSource> open_program(const std::string& name, const std::vector<std::string>& command,
                                         std::string_view input,
                                         std::function<void(const std::string&)> on_end);

}  // namespace sandreel
