#include "params/preset.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>

#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr std::string_view kPresetFolder = "assets/presets/";

std::string read_preset_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw file_error(path, "is a folder, not a preset");
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    const int cause = errno;
    if (cause == ENOENT && path.string().find_first_of("./") == std::string::npos) {
      throw UsageError(fmt::format("there is no preset '{}'; built in are auto, {}", path.string(),
                                   fmt::join(preset_names(), ", ")));
    }
    throw file_error(path, system_error_text(cause));
  }
  std::string text;
  for (std::array<char, 65536> block{}; file && text.size() <= kLargestPresetBytes;)
    text.append(block.data(), file.read(block.data(), block.size()).gcount());
  if (text.size() > kLargestPresetBytes) throw file_error(path, "is over 64 MB, too large for a preset");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw file_error(path, "is saved as UTF-16; save it as UTF-8");
  }
  return text;
}

std::vector<std::string> list_presets() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(kPresetFolder))
      names.push_back(std::filesystem::path(file.path).stem().string());
  }
  std::ranges::sort(names);
  for (const std::string_view first : {kTonePreset, kSilhouettePreset})
    std::stable_partition(names.begin(), names.end(),
                          [first](const std::string& name) { return name == first; });
  return names;
}

}  // namespace

const std::vector<std::string>& preset_names() {
  static const std::vector<std::string> names = list_presets();
  return names;
}

const Params& built_in_preset(const std::string& name) {
  static const std::map<std::string, Params> presets = [] {
    std::map<std::string, Params> all;
    for (const std::string& each : preset_names())
      all[each] = parse_plain_preset(embedded(fmt::format("{}{}.toml", kPresetFolder, each)), each);
    return all;
  }();
  return presets.at(name);
}

std::optional<std::string> check_preset_name(const std::string& name) {
  if (name == kAutoPreset || name == kDemoShow || std::ranges::count(preset_names(), name) > 0)
    return "A built-in preset has that name.";
  if (name.empty() || name.starts_with('.') || std::filesystem::path(name).has_parent_path())
    return "A name has no slash, and does not begin with a dot.";
  return std::nullopt;
}

Params load_preset(const std::string& name_or_path, const PresetOpener& open, bool* gives_count) {
  if (std::ranges::count(preset_names(), name_or_path) > 0) return built_in_preset(name_or_path);
  if (name_or_path == kDemoShow) return parse_preset(embedded("assets/demo-show.toml"), kDemoShow);
  return parse_preset(read_preset_file(name_or_path), name_or_path, open, gives_count);
}

}  // namespace sandreel
