#pragma once
// Where the user keeps things.
#include <filesystem>
#include <optional>
#include <string>

namespace sandreel {

/// With the home folder in place of a leading "~".
std::string with_home(const std::string& path);

/// Where a typed path leads from that folder.
std::filesystem::path path_from(const std::filesystem::path& folder, const std::string& typed);

/// $XDG_CONFIG_HOME/sandreel or ~/.config/sandreel; on Windows, %APPDATA%\sandreel. It need not exist.
/// Nothing if the user has no home.
std::optional<std::filesystem::path> config_folder();

/// Where a file goes if the user names no place: the working folder, or home if that cannot be written.
std::filesystem::path default_output_folder();

/// The file of certificates that the user trusts in place of the system's, from $SSL_CERT_FILE; or null.
const char* own_certificates();

}  // namespace sandreel
