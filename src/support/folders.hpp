#pragma once

#include <filesystem>
#include <optional>

namespace sandreel {

std::optional<std::filesystem::path> home_folder();

/// $XDG_CONFIG_HOME/sandreel, or ~/.config/sandreel. It need not exist. Nothing if the user has no home.
std::optional<std::filesystem::path> config_folder();

}  // namespace sandreel
