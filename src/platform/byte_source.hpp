#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "platform/descriptor.hpp"

namespace sandreel {

/// The bytes of an open file, or of a built-in one. FFmpeg and libmpv read through this and never see
/// a path, so no name can be taken for a protocol or a pattern. Copies share the file; reads are thread-safe.
class ByteSource {
 public:
  /// Throws Error if the file is missing, unreadable, empty or not a plain file.
  static ByteSource open(const std::filesystem::path& path);
  static ByteSource in_memory(std::string name, std::string_view bytes);
  static ByteSource holding(std::string name, std::string bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Returns the number of bytes read: 0 at the end, and minus errno on failure. That is ENODATA if the file
  /// has shrunk.
  [[nodiscard]] std::int64_t read(std::int64_t offset, std::span<char> into) const;

  /// Whether both are copies of one opening of a file.
  bool operator==(const ByteSource& other) const {
    return file_ == other.file_ && bytes_.data() == other.bytes_.data();
  }

 private:
  std::string name_;
  std::int64_t size_ = 0;
  std::shared_ptr<const Descriptor> file_;
  std::string_view bytes_;
  std::shared_ptr<const std::string> held_;
};

}  // namespace sandreel
