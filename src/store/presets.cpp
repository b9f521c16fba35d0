#include "store/presets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "params/preset.hpp"
#include "platform/file_names.hpp"
#include "platform/output_file.hpp"
#include "platform/places.hpp"
#include "store/embedded_look.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPresetsFolder = "presets";

std::vector<fs::path> presets_in(const char* folder) {
  std::vector<fs::path> paths;
  const std::optional<fs::path> config = config_folder();
  if (!config) return paths;
  std::error_code ignored;
  paths = list_folder(*config / folder, ignored);
  std::erase_if(paths, [](const fs::path& path) { return path.extension() != ".toml"; });
  std::ranges::sort(paths, {}, &fs::path::stem);
  return paths;
}

/// `depth` counts the files that have led to this one.
Params open_nested(const std::string& name_or_path, int depth, bool* gives_count) {
  constexpr int kMostNested = 8;
  const std::optional<fs::path> file = preset_file(name_or_path);
  if (!file) return load_preset(name_or_path);
  std::error_code problem;
  if (fs::file_size(*file, problem) > 0 && !problem) {
    if (const auto settings = stored_settings(ByteSource::open(*file)))
      return parse_preset(*settings, file->string(), {}, gives_count);
  }
  return load_preset(
      file->string(),
      [&](const std::string& name) {
        const fs::path beside = file->parent_path() / name;
        const std::string named =
            fs::is_regular_file(beside, problem) ? beside.string() : preset_meant_by(name);
        if (depth == kMostNested || fs::equivalent(preset_file(named).value_or(""), *file, problem))
          throw Error(fmt::format("the preset '{}' leads back to itself", name));
        return open_nested(named, depth + 1, gives_count);
      },
      gives_count);
}

std::string text_to_save(const fs::path& path, const Params& params) {
  std::string text = format_preset(params);
  if (text.size() > kLargestPresetBytes)
    throw file_error(path, "is over 64 MB when it is written out, too large for a show; delete a take");
  return text;
}

}  // namespace

fs::path user_folder(const std::string& name) {
  const std::optional<fs::path> config = config_folder();
  if (!config) throw Error("there is no home folder to save in");
  fs::path folder = *config / name;
  std::error_code problem;
  fs::create_directories(folder, problem);
  if (problem) throw Error(fmt::format("cannot write {}: {}", folder.string(), problem.message()));
  return folder;
}

fs::path preset_folder() {
  try {
    return user_folder(kPresetsFolder);
  } catch (const Error&) {
    return {};
  }
}

std::optional<fs::path> saved_preset_file(const std::string& name) {
  const std::optional<fs::path> config = config_folder();
  if (!config || fs::path(name).has_parent_path()) return std::nullopt;
  const fs::path file = *config / kPresetsFolder / (name + ".toml");
  std::error_code ignored;
  return fs::exists(file, ignored) ? std::optional(file) : std::nullopt;
}

fs::path path_to_save_preset(const std::string& name) {
  if (const std::optional<std::string> fault = check_preset_name(name)) throw Error(*fault);
  return user_folder(kPresetsFolder) / (name + ".toml");
}

std::vector<std::string> saved_preset_names() {
  std::vector<std::string> names;
  for (const fs::path& path : presets_in(kPresetsFolder)) names.push_back(path.stem().string());
  return names;
}

std::string preset_name_of(const fs::path& file) {
  const std::optional<fs::path> saved = saved_preset_file(file.stem().string());
  return (saved && same_file(*saved, file) ? file.stem() : file.filename()).string();
}

std::optional<fs::path> preset_file(const std::string& name_or_path) {
  std::optional<fs::path> saved = saved_preset_file(name_or_path);
  if (name_or_path == kDemoShow || std::ranges::count(preset_names(), name_or_path) > 0) return saved;
  std::error_code ignored;
  return saved && !fs::is_regular_file(name_or_path, ignored) ? *saved : fs::path(name_or_path);
}

std::optional<std::string> listed_preset_name(const std::string& name) {
  std::vector<std::string> names = saved_preset_names();
  names.insert(names.end(), preset_names().begin(), preset_names().end());
  if (std::ranges::count(names, name) > 0) return name;
  const auto found = std::ranges::find(names, plain_word(name), plain_word);
  return found == names.end() ? std::nullopt : std::optional(*found);
}

std::string preset_meant_by(const std::string& name_or_path) {
  const std::optional<fs::path> file = preset_file(name_or_path);
  std::error_code ignored;
  if (!file || (fs::exists(*file, ignored) && !fs::is_directory(*file, ignored))) return name_or_path;
  return listed_preset_name(name_or_path).value_or(name_or_path);
}

Params open_preset(const std::string& name_or_path, bool* gives_count) {
  Params params = open_nested(name_or_path, 0, gives_count);
  text_to_save(name_or_path, params);
  return params;
}

void save_preset(const fs::path& path, const Params& params, const FileSet& replaceable) {
  write_whole(path, text_to_save(path, params), replaceable);
}

fs::path dated_preset_path(const fs::path& folder, const std::string& stem) {
  return free_name(folder / fmt::format("{}-{}.toml", stem, local_time_text()));
}

std::vector<fs::path> unsaved_shows() {
  std::vector<fs::path> paths = presets_in(kUnsavedFolder);
  std::vector<std::pair<std::int64_t, fs::path>> dated;
  dated.reserve(paths.size());
  for (const fs::path& path : paths) dated.emplace_back(status_of(path).changed, path);
  std::ranges::stable_sort(dated, {}, &std::pair<std::int64_t, fs::path>::first);
  std::ranges::transform(dated, paths.rbegin(), [](const auto& each) { return each.second; });
  return paths;
}

}  // namespace sandreel
