#include "platform/places.hpp"

#include <glib.h>

#include "platform/files.hpp"
#include "platform/system.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> folder_in(const char* variable) {
  const char* value = g_getenv(variable);
  if (value == nullptr || g_path_is_absolute(value) == 0) return std::nullopt;
  return value;
}

}  // namespace

std::string with_home(const std::string& path) {
  const std::optional<fs::path> home = folder_in(kHomeVariable);
  return home && path.starts_with('~') && *fs::path(path).begin() == "~" ? home->string() + path.substr(1)
                                                                         : path;
}

fs::path path_from(const fs::path& folder, const std::string& typed) {
  const std::string path = with_home(typed);
  return g_path_is_absolute(path.c_str()) != 0 ? fs::path(path) : folder / path;
}

std::optional<fs::path> config_folder() {
  if (const std::optional<fs::path> folder = folder_in(kSettingsVariable)) return *folder / "sandreel";
  if (const std::optional<fs::path> home = folder_in(kHomeVariable)) return *home / ".config" / "sandreel";
  return std::nullopt;
}

fs::path default_output_folder() {
  std::error_code problem;
  const fs::path folder = fs::current_path(problem);
  return problem || !can_write_in(folder) ? folder_in(kHomeVariable).value_or(folder) : folder;
}

const char* own_certificates() { return g_getenv("SSL_CERT_FILE"); }

}  // namespace sandreel
