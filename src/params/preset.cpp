#include "params/preset.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::size_t kLargestFileBytes = 1U << 20U;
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
  std::string text(kLargestFileBytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kLargestFileBytes) throw file_error(path, "is over 1 MB, too large for a preset");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw file_error(path, "is saved as UTF-16; save it as UTF-8");
  }
  return text;
}

std::string value_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* integer = node.as_integer()) return fmt::format("{}", integer->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* list = node.as_array();
      list != nullptr && list->is_homogeneous<std::string>()) {  // of colours
    std::vector<std::string> words;
    for (const toml::node& item : *list) words.push_back(item.value_or(std::string()));
    return fmt::format("{}", fmt::join(words, ","));
  }
  throw UsageError("a preset holds only lines of the form name = value, with no sections or lists");
}

toml::table parse_toml(std::string_view text, std::string_view origin) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& problem) {
    const bool comma = problem.description().find("saw ','") != std::string_view::npos;
    const bool colour = problem.description().find("saw '#'") != std::string_view::npos;
    if (colour)
      throw Error(fmt::format("{}:{}: a colour needs quotes, since # begins a comment", origin,
                              problem.source().begin.line));
    throw Error(
        fmt::format("{}:{}: {}", origin, problem.source().begin.line,
                    comma ? "a number has a comma: use a point, not a decimal comma, and _ between thousands"
                          : problem.description()));
  }
}

}  // namespace

std::vector<std::string> preset_names() {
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

std::optional<std::string> check_preset_name(const std::string& name) {
  if (name == kAutoPreset || std::ranges::count(preset_names(), name) > 0)
    return "A built-in preset has that name.";
  if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos)
    return "A name has no slash, and does not begin with a dot.";
  return std::nullopt;
}

Params load_preset(const std::string& name_or_path) {
  if (std::ranges::count(preset_names(), name_or_path) > 0) {
    return parse_preset(embedded(fmt::format("{}{}.toml", kPresetFolder, name_or_path)), name_or_path);
  }
  return parse_preset(read_preset_file(name_or_path), name_or_path);
}

Params parse_preset(std::string_view text, std::string_view origin) {
  const toml::table table = parse_toml(text, origin);
  if (table.empty()) throw file_error(origin, "holds no settings");
  const auto entry = [&](std::string_view name) {
    for (const auto& [key, node] : table) {
      if (plain_word(key.str()) == name) return &node;
    }
    return static_cast<const toml::node*>(nullptr);
  };
  const toml::node* version = entry("version");
  if (version != nullptr && version->value<int>() != kFormatVersion) {
    throw Error(fmt::format("{}:{}: version must be the number {}: this sandreel reads no other", origin,
                            version->source().begin.line, kFormatVersion));
  }
  Params params;
  const auto apply = [&](std::string_view name, const toml::node& node) {
    try {
      set_param(params, name, value_text(node));
    } catch (const UsageError& problem) {
      throw Error(fmt::format("{}:{}: {}", origin, node.source().begin.line, problem.what()));
    }
  };
  for (const auto& [key, node] : table) {
    if (&node != version) apply(key.str(), node);
  }
  for (const char* name : {"auto_threshold", "colours"}) {  // after threshold and palette
    if (const toml::node* node = entry(name)) apply(name, *node);
  }
  return params;
}

std::string format_values(const Params& params) {
  std::string text = fmt::format("version = {}\n", kFormatVersion);
  for (const ParamSpec& spec : param_table())
    text += fmt::format("{} = {}\n", spec.name, spec.format(params));
  return text;
}

std::string format_preset(const Params& params) {
  std::string text = fmt::format(
      "# A sandreel preset: use it with --preset FILE. A \"height\" is the height of the picture.\n"
      "version = {}\n",
      kFormatVersion);
  std::string_view group;
  for (const ParamSpec& spec : param_table()) {
    if (group != spec.group.name) text += fmt::format("\n## {}\n", group = spec.group.name);
    const std::string unit = *spec.unit == '\0' ? "" : fmt::format(" {}", spec.unit);
    text += fmt::format("\n# {}\n# ({}{})\n{} = {}\n", spec.help, spec.range(), unit, spec.name,
                        spec.format(params));
  }
  return text;
}

}  // namespace sandreel
