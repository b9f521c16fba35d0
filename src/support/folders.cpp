#include "support/folders.hpp"

#include <cstdlib>

namespace sandreel {

namespace {

namespace fs = std::filesystem;

std::optional<fs::path> folder_in(const char* variable) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets one by now
  if (value == nullptr || !fs::path(value).is_absolute()) return std::nullopt;
  return value;
}

}  // namespace

std::optional<fs::path> home_folder() { return folder_in("HOME"); }

std::optional<fs::path> config_folder() {
  if (const std::optional<fs::path> folder = folder_in("XDG_CONFIG_HOME")) return *folder / "sandreel";
  if (const std::optional<fs::path> home = home_folder()) return *home / ".config" / "sandreel";
  return std::nullopt;
}

}  // namespace sandreel
