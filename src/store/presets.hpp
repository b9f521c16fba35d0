#pragma once

// The user's presets and shows on disk.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "params/params.hpp"
#include "platform/file_names.hpp"

namespace sandreel {

/// A folder within the user's configuration, which is made if need be. Throws Error.
std::filesystem::path user_folder(const std::string& name);

/// That of saved presets; empty if it cannot be made.
std::filesystem::path preset_folder();

/// Nothing unless the user has saved a preset under this name.
std::optional<std::filesystem::path> saved_preset_file(const std::string& name);

/// Throws Error if a preset cannot have this name.
std::filesystem::path path_to_save_preset(const std::string& name);

/// Those in the user's folder, sorted.
std::vector<std::string> saved_preset_names();

/// What a preset in this file is called.
std::string preset_name_of(const std::filesystem::path& file);

/// The name of the saved or built-in preset that is spelt like this, but for letter case and the like.
std::optional<std::string> listed_preset_name(const std::string& name);

/// That name, if no file or preset has this very one. Otherwise the text as it is.
std::string preset_meant_by(const std::string& name_or_path);

/// The file that a name or a path stands for; nothing for a built-in preset. A saved preset wins over a
/// built-in one of its name.
std::optional<std::filesystem::path> preset_file(const std::string& name_or_path);

/// Loads a built-in preset, a saved one, a TOML file, or the settings of a film. Throws Error, also for a
/// show that would be too large to save. `gives_count` is as for `load_preset`.
Params open_preset(const std::string& name_or_path, bool* gives_count = nullptr);

/// Writes a preset or a show whole, or changes nothing and throws Error.
void save_preset(const std::filesystem::path& path, const Params& params, const FileSet& replaceable = {});

/// A free name in the folder, such as "STEM-20240131-235959.toml".
std::filesystem::path dated_preset_path(const std::filesystem::path& folder, const std::string& stem);

/// The folder, within the user's configuration, of the shows that were changed and never saved.
constexpr const char* kUnsavedFolder = "unsaved";

/// The files in it, the newest first.
std::vector<std::filesystem::path> unsaved_shows();

}  // namespace sandreel
