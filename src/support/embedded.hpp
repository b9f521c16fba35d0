#pragma once

#include <span>
#include <string_view>

namespace sandreel {

/// A file of the source tree that the build put into the program.
struct EmbeddedFile {
  std::string_view path;
  std::string_view bytes;
};

std::span<const EmbeddedFile> embedded_files();

/// The contents of the embedded file at `path`, such as "shaders/sprite.vert".
std::string_view embedded(std::string_view path);

}  // namespace sandreel
