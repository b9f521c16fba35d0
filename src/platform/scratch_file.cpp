#include "platform/scratch_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <glib.h>

#include <cerrno>
#include <cstdlib>
#include <string>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

Error scratch_error() {
  const std::string cause = system_error_text(errno);
  return Error{fmt::format("cannot keep a temporary file in {}: {}", g_get_tmp_dir(), cause)};
}

}  // namespace

Descriptor scratch_file() {
  std::string name = fmt::format("{}/sandreel-XXXXXX", g_get_tmp_dir());
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (!file) throw scratch_error();
  (void)unlink(name.c_str());
  return file;
}

void write_scratch(const Descriptor& file, std::int64_t offset, std::span<const char> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(file.number(), bytes.data(), bytes.size(), offset);
    if (count < 0) throw scratch_error();
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void read_scratch(const Descriptor& file, std::int64_t offset, std::span<char> into) {
  if (pread(file.number(), into.data(), into.size(), offset) != std::ssize(into)) throw scratch_error();
}

}  // namespace sandreel
