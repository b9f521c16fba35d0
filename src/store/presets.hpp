#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "params/params.hpp"

namespace sandreel {

/// Where a preset of this name is or would be saved; nothing if it cannot be.
std::optional<std::filesystem::path> saved_preset_path(const std::string& name);

/// Those in the user's folder, sorted.
std::vector<std::string> saved_preset_names();

/// The file that a name or a path stands for; nothing for a built-in preset.
std::optional<std::filesystem::path> preset_file(const std::string& name_or_path);

/// Loads a built-in preset, a saved one, a TOML file, or the settings of a film. Throws Error.
Params open_preset(const std::string& name_or_path);

/// Writes a preset into the user's folder, and returns the file. Throws Error.
std::filesystem::path save_preset(const std::string& name, const Params& params);

}  // namespace sandreel
