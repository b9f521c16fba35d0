#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "params/params.hpp"

namespace sandreel {

/// It stands for one of the next two, by the footage. A call with no --preset gets it, unless that writes
/// what scripts read: `params` and dumps get the base preset.
constexpr std::string_view kAutoPreset = "auto";
constexpr std::string_view kSilhouettePreset = "pour";
constexpr std::string_view kTonePreset = "lightbox";

/// The preset that has every parameter's default.
constexpr std::string_view kBasePreset = "sand";

/// The names of the built-in presets, the two that `auto` picks from first.
std::vector<std::string> preset_names();

/// Returns the reason if the user's preset cannot have this name.
std::optional<std::string> check_preset_name(const std::string& name);

/// Loads a built-in preset by name, or else a TOML file. Throws Error, with the file and line.
Params load_preset(const std::string& name_or_path);

/// Parameters that the text leaves out keep their defaults. `origin` is for messages.
Params parse_preset(std::string_view text, std::string_view origin);

/// Every parameter, as a preset file with no comments.
std::string format_values(const Params& params);

/// Every parameter, as a commented preset file.
std::string format_preset(const Params& params);

}  // namespace sandreel
