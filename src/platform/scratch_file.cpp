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

/// Not /tmp, which is often in memory.
std::string scratch_place() {
  const char* chosen = g_getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

Error scratch_error() {
  const std::string cause = system_error_text(errno);
  return Error{fmt::format("cannot keep a temporary file in {}: {}", scratch_place(), cause)};
}

}  // namespace

Descriptor scratch_file() {
  std::string name = fmt::format("{}/sandreel-XXXXXX", scratch_place());
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (!file) throw scratch_error();
  (void)unlink(name.c_str());
  return file;
}

ScratchFolder::ScratchFolder() : path_(scratch_place() + "/sandreel-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw scratch_error();
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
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
