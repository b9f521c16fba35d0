#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "params/params.hpp"

namespace sandreel {

/// Whether the name means a built-in preset. One that the user saved before a release took its name still
/// wins.
bool is_built_in(const std::string& name);

/// Where a preset of this name is or would be saved; nothing if it cannot be.
std::optional<std::filesystem::path> saved_preset_path(const std::string& name);

/// Those in the user's folder, sorted.
std::vector<std::string> saved_preset_names();

/// The name of the preset that is spelt like this but for letter case and the like, if no file or preset has
/// this very name. Otherwise the text as it is.
std::string preset_meant_by(const std::string& name_or_path);

/// The file that a name or a path stands for; nothing for a built-in preset.
std::optional<std::filesystem::path> preset_file(const std::string& name_or_path);

/// Loads a built-in preset, a saved one, a TOML file, or the settings of a film. Throws Error. `depth` counts
/// the files that have led to it.
Params open_preset(const std::string& name_or_path, int depth = 0);

/// A free name in the user's folder of shows. Both throw Error.
std::filesystem::path new_show_path();
void save_show(const std::filesystem::path& path, const Params& params, bool replace);

/// The looks and shows that were unsaved when a window closed, the newest first.
std::vector<std::filesystem::path> unsaved_looks();

/// Adds to those, and returns the file. Throws Error.
std::filesystem::path keep_unsaved(const Params& params);

/// Removes the file, if it is one of those.
void drop_unsaved(const std::filesystem::path& path);

/// The user's folder of presets, which is made if need be. Empty if that cannot be done.
std::filesystem::path preset_folder();

/// Writes a preset into the user's folder, and returns the file. Throws Error, also if there is one of that
/// name and `replace` is not set.
std::filesystem::path save_preset(const std::string& name, const Params& params, bool replace);

}  // namespace sandreel
