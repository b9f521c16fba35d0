#include "store/preset_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "params/preset.hpp"
#include "params/show.hpp"
#include "platform/file_names.hpp"
#include "store/presets.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

struct Suited {
  std::string_view preset;
  std::string_view reason;
};

/// In the order of Footage.
constexpr std::array kSuited{Suited{kSilhouettePreset, "a silhouette"},
                             Suited{kTonePreset, "grey footage"},
                             Suited{kColourPreset, "in colour"},
                             Suited{kTonePreset, "live"},
                             Suited{"song", "a song"},
                             Suited{"song-cover", "a song with a cover"}};

std::string preset_for(Footage footage) {
  return std::string(kSuited.at(static_cast<std::size_t>(footage)).preset);
}

/// Its key and its value.
std::pair<std::string_view, std::string_view> split_setting(std::string_view setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos)
    throw UsageError(fmt::format("--set needs KEY=VALUE, not '{}'", setting));
  return {trim(setting.substr(0, equals)), setting.substr(equals + 1)};
}

}  // namespace

std::string describe_choice(Footage footage) {
  return fmt::format("chose the preset {}, as this is {}", preset_for(footage),
                     kSuited.at(static_cast<std::size_t>(footage)).reason);
}

bool PresetChoice::automatic() const { return preset.empty() || plain_word(preset) == kAutoPreset; }

bool PresetChoice::sets(std::string_view parameter) const {
  return std::ranges::any_of(
      settings, [&](const std::string& each) { return plain_word(split_setting(each).first) == parameter; });
}

bool PresetChoice::pours_in(bool title) const {
  return (automatic() || (title && !preset_file(preset))) && !sets("opening");
}

Preset PresetChoice::open(Footage footage) const {
  if (automatic()) return {preset_for(footage), std::nullopt, built_in_preset(preset_for(footage))};
  const std::optional<std::filesystem::path> file = preset_file(preset);
  Preset opened{file ? preset_name_of(*file) : preset, file, {}};
  opened.params = open_preset(preset, &opened.gives_count);
  return opened;
}

Params PresetChoice::applied_to(Params params) const {
  const int own_count = params.particles;
  for (const std::string& setting : settings) {
    const auto [key, value] = split_setting(setting);
    set_param(params, key, value);
  }
  const int count = std::exchange(params.particles, own_count);
  scale_count(params, static_cast<double>(count) / own_count);
  params.particles = count;
  return params;
}

PresetChoice choice_for(const Params& wanted, const Preset& preset) {
  PresetChoice choice{preset.file.value_or(preset.name).string()};
  Params reached = preset.params;
  for (const ParamSpec& spec : param_table()) {
    if (spec.same(reached, wanted)) continue;
    std::string value = spec.format(wanted);
    std::erase(value, '"');
    set_param(reached, spec.name, value);  // which may change its companion, further down
    choice.settings.push_back(fmt::format("{}={}", spec.name, value));
  }
  return choice;
}

}  // namespace sandreel
