#include "platform/byte_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "platform/input_stream.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {

ByteSource ByteSource::open(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int number = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                 : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (number < 0) throw file_error(path, system_error_text(errno));
  ByteSource source;
  source.file_ = std::make_shared<const Descriptor>(number);
  struct stat status {};
  if (fstat(number, &status) != 0) throw file_error(path, system_error_text(errno));
  if (S_ISDIR(status.st_mode)) throw file_error(path, "is a folder, not a video");
  if (!S_ISREG(status.st_mode)) throw file_error(path, "is a device, but no camera");
  if (status.st_size == 0) throw file_error(path, "the file is empty");
  source.name_ = input_name(path);
  source.size_ = status.st_size;
  return source;
}

ByteSource ByteSource::in_memory(std::string name, std::string_view bytes) {
  ByteSource source;
  source.name_ = std::move(name);
  source.size_ = std::ssize(bytes);
  source.bytes_ = bytes;
  return source;
}

ByteSource ByteSource::holding(std::string name, std::string bytes) {
  const auto held = std::make_shared<const std::string>(std::move(bytes));
  ByteSource source = in_memory(std::move(name), *held);
  source.held_ = held;
  return source;
}

std::int64_t ByteSource::read(std::int64_t offset, std::span<char> into) const {
  if (offset < 0) return -EINVAL;
  if (offset >= size_) return 0;
  if (!file_) return static_cast<std::int64_t>(bytes_.copy(into.data(), into.size(), offset));
  const ssize_t count = pread(file_->number(), into.data(), into.size(), offset);
  if (count == 0 && !into.empty()) return -ENODATA;
  return count < 0 ? -errno : count;
}

}  // namespace sandreel
