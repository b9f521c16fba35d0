#include "platform/scratch_file.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <cerrno>
#include <string>

#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

Error scratch_error() {
  const std::string cause = system_error_text(errno);
  return Error{fmt::format("cannot keep a temporary file in {}: {}", scratch_place().string(), cause)};
}

}  // namespace

Descriptor scratch_file() {
  Descriptor file = create_nameless_file(scratch_place());
  if (!file) throw scratch_error();
  return file;
}

ScratchFolder::ScratchFolder() : path_((scratch_place() / "sandreel-XXXXXX").string()) {
  if (g_mkdtemp(path_.data()) == nullptr) throw scratch_error();
}

ScratchFolder::~ScratchFolder() { remove_folder(path_); }

void write_scratch(const Descriptor& file, std::int64_t offset, std::span<const char> bytes) {
  if (write_at(file, offset, bytes) != std::ssize(bytes)) throw scratch_error();
}

void read_scratch(const Descriptor& file, std::int64_t offset, std::span<char> into) {
  if (read_at(file, offset, into) != std::ssize(into)) throw scratch_error();
}

}  // namespace sandreel
