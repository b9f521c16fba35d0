#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "platform/pipe.hpp"
#include "support/error.hpp"

namespace sandreel {

/// Whether a path is "-", or leads to an open descriptor, a pipe or a device.
bool is_stream(const std::filesystem::path& path);

/// "cannot write PATH: CAUSE", with the cause in errno.
Error write_error(const std::filesystem::path& path);

/// An output that has a reader, who may be slow or absent. Writing waits for the reader and says so, and
/// gives up soon after the user has asked to quit.
class OutputStream {
 public:
  /// Does not wait. Throws Error if the stream cannot be written.
  explicit OutputStream(std::filesystem::path path);

  void write(std::string_view bytes);

 private:
  void open();
  std::int64_t write_some(std::string_view bytes);

  std::filesystem::path path_;
  std::optional<Pipe> pipe_;  ///< Nothing while a named pipe has no reader.
  bool told_ = false;
};

}  // namespace sandreel
