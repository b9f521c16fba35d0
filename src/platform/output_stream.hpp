#pragma once

#include <filesystem>
#include <string_view>

#include "platform/descriptor.hpp"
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
  /// Returns false for a named pipe that has no reader yet.
  bool open();
  void wait_for_reader();

  std::filesystem::path path_;
  Descriptor descriptor_;
  std::size_t max_write_ = 0;  ///< Bytes that it takes without blocking, once it is ready.
  bool told_ = false;
};

}  // namespace sandreel
