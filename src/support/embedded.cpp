#include "support/embedded.hpp"

#include <fmt/format.h>

#include "support/error.hpp"

namespace sandreel {

std::string_view embedded(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return file.bytes;
  }
  throw Error(fmt::format("{} was not built into this program", path));
}

}  // namespace sandreel
