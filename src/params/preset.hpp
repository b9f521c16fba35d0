#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "params/params.hpp"

namespace sandreel {

/// It stands for one of the next three, by the footage. A call with no --preset gets it.
constexpr std::string_view kAutoPreset = "auto";
constexpr std::string_view kSilhouettePreset = "pour";
constexpr std::string_view kTonePreset = "lightbox";
constexpr std::string_view kColourPreset = "dyed";

/// The preset that has every parameter's default, and that a file starts from unless it names another.
constexpr std::string_view kBasePreset = "sand";

/// The names of the built-in presets, the two that `auto` picks from first.
const std::vector<std::string>& preset_names();

/// Returns the reason if the user's preset cannot have this name.
std::optional<std::string> check_preset_name(const std::string& name);

/// The show for the built-in demo. It loads as a built-in preset does.
constexpr std::string_view kDemoShow = "demo-show";

constexpr std::size_t kLargestPresetBytes = 64'000'000;

/// For one of `preset_names`.
const Params& built_in_preset(const std::string& name);

/// Opens a preset that a file names, and that is not built in.
using PresetOpener = std::function<Params(const std::string&)>;

/// Loads a built-in preset by name, or else a TOML file. Throws Error, with the file and line. It sets
/// `gives_count` if a file sets or follows `particles` outside its cues.
Params load_preset(const std::string& name_or_path, const PresetOpener& open = {},
                   bool* gives_count = nullptr);

/// Parameters that the text leaves out keep their defaults. `origin` is for messages.
Params parse_preset(std::string_view text, std::string_view origin, const PresetOpener& open = {},
                    bool* gives_count = nullptr);

/// For one that names no other and has no cues, as the built-in ones are.
Params parse_plain_preset(std::string_view text, std::string_view origin);

/// Every parameter, follow and cue, as a preset file with no comments.
std::string format_values(const Params& params);

/// The same, with comments.
std::string format_preset(const Params& params);

}  // namespace sandreel
