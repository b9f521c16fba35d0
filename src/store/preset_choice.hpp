#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "params/params.hpp"

namespace sandreel {

/// What `auto` picks a preset by.
enum class Footage { kSilhouettes, kTones, kColours, kLive, kSongTitle, kSongCover };

/// One line that tells the user what it has picked.
std::string describe_choice(Footage footage);

/// A preset or a show, as it was opened.
struct Preset {
  std::string name;
  std::optional<std::filesystem::path> file;  ///< A built-in one has none.
  Params params;
  bool gives_count = false;  ///< Its file does.
};

/// A look as a command line gives it: a preset, and settings over it.
struct PresetChoice {
  std::string preset{};                 ///< A name or a file. None means `auto`.
  std::vector<std::string> settings{};  ///< Each is KEY=VALUE.

  [[nodiscard]] bool automatic() const;
  [[nodiscard]] bool sets(std::string_view parameter) const;

  /// Whether a still picture or a title is poured in, as nothing has named an opening for it.
  [[nodiscard]] bool pours_in(bool title) const;

  /// Without the settings. Throws Error.
  [[nodiscard]] Preset open(Footage footage = Footage::kSilhouettes) const;

  /// With them. The counts in a show's cues keep their proportions. Throws UsageError.
  [[nodiscard]] Params applied_to(Params params) const;
};

/// The choice that makes the uncued parameters that are `wanted` out of this preset.
PresetChoice choice_for(const Params& wanted, const Preset& preset);

}  // namespace sandreel
