#include "store/presets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "params/preset.hpp"
#include "platform/output_file.hpp"
#include "platform/system.hpp"
#include "store/embedded_look.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUnsavedFolder = "unsaved";

fs::path new_dated_path(const char* folder_name, const char* stem) {
  const std::optional<fs::path> config = config_folder();
  if (!config) throw Error("there is no home folder to save a show in");
  const fs::path folder = *config / folder_name;
  std::error_code problem;
  fs::create_directories(folder, problem);
  if (problem) throw Error(fmt::format("cannot write {}: {}", folder.string(), problem.message()));
  return free_name(folder / fmt::format("{}-{}.toml", stem, local_time_text()));
}

/// No release has let a preset be saved under these names. One may have been under any other.
bool always_built_in(const std::string& name) {
  constexpr std::array kNames{"sand",     "boids",   "boids-classic", "classic", "colour",
                              "dry-sand", "fine",    "ink",           "marbles", "snow",
                              "sparks",   "stipple", "strata",        "wet-sand"};
  return std::ranges::count(kNames, name) > 0;
}

}  // namespace

bool is_built_in(const std::string& name) {
  const std::optional<fs::path> saved = saved_preset_path(name);
  std::error_code ignored;
  return std::ranges::count(preset_names(), name) > 0 && !(saved && fs::exists(*saved, ignored));
}

std::optional<fs::path> saved_preset_path(const std::string& name) {
  const std::optional<fs::path> folder = config_folder();
  if (!folder || always_built_in(name) || name.find('/') != std::string::npos) return std::nullopt;
  return *folder / "presets" / (name + ".toml");
}

std::vector<std::string> saved_preset_names() {
  std::vector<std::string> names;
  const std::optional<fs::path> sample = saved_preset_path("any");
  if (!sample) return names;
  std::error_code ignored;
  for (fs::directory_iterator entry(sample->parent_path(), ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    const fs::path& path = entry->path();
    if (path.extension() == ".toml" && !always_built_in(path.stem().string()))
      names.push_back(path.stem().string());
  }
  std::ranges::sort(names);
  return names;
}

std::optional<fs::path> preset_file(const std::string& name_or_path) {
  if (is_built_in(name_or_path)) return std::nullopt;
  const std::optional<fs::path> saved = saved_preset_path(name_or_path);
  std::error_code ignored;
  if (saved && !fs::is_regular_file(name_or_path, ignored) && fs::exists(*saved, ignored)) return *saved;
  return name_or_path;
}

std::string preset_meant_by(const std::string& name_or_path) {
  const std::optional<fs::path> file = preset_file(name_or_path);
  std::error_code ignored;
  if (!file || (fs::exists(*file, ignored) && !fs::is_directory(*file, ignored))) return name_or_path;
  for (const std::vector<std::string>& names : {preset_names(), saved_preset_names()}) {
    const auto found = std::ranges::find(names, plain_word(name_or_path), plain_word);
    if (found != names.end()) return *found;
  }
  return name_or_path;
}

Params open_preset(const std::string& name_or_path, int depth) {
  constexpr int kMostNested = 8;
  const std::optional<fs::path> file = preset_file(name_or_path);
  if (!file) return load_preset(name_or_path);
  std::error_code problem;
  if (fs::file_size(*file, problem) > 0 && !problem) {
    if (const auto settings = stored_settings(ByteSource::open(*file)))
      return parse_preset(*settings, file->string());
  }
  return load_preset(file->string(), [&](const std::string& name) {
    const fs::path beside = file->parent_path() / name;
    const std::string named = fs::is_regular_file(beside, problem) ? beside.string() : preset_meant_by(name);
    if (depth == kMostNested || fs::equivalent(preset_file(named).value_or(""), *file, problem))
      throw Error(fmt::format("the preset '{}' leads back to itself", name));
    return open_preset(named, depth + 1);
  });
}

fs::path new_show_path() { return new_dated_path("shows", "show"); }

std::vector<fs::path> unsaved_looks() {
  std::vector<fs::path> paths;
  const std::optional<fs::path> folder = config_folder();
  if (!folder) return paths;
  std::error_code ignored;
  for (fs::directory_iterator entry(*folder / kUnsavedFolder, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    if (entry->path().extension() == ".toml") paths.push_back(entry->path());
  }
  std::ranges::sort(paths, std::ranges::greater(), &fs::path::stem);
  return paths;
}

fs::path keep_unsaved(const Params& params) {
  fs::path path = new_dated_path(kUnsavedFolder, "unsaved");
  save_show(path, params, false);
  return path;
}

void drop_unsaved(const fs::path& path) {
  std::error_code ignored;
  if (std::ranges::count(unsaved_looks(), path) > 0) fs::remove(path, ignored);
}

fs::path preset_folder() {
  const fs::path folder = saved_preset_path("any").value_or("").parent_path();
  std::error_code problem;
  fs::create_directories(folder, problem);
  return problem ? "" : folder;
}

void save_show(const fs::path& path, const Params& params, bool replace) {
  const std::string text = format_preset(params);
  if (text.size() > kLargestPresetBytes)
    throw file_error(path, "would be over 16 MB, too large for a preset; delete a take");
  write_whole(path, text, replace ? FileSet::anything() : FileSet());
}

fs::path save_preset(const std::string& name, const Params& params, bool replace) {
  if (const std::optional<std::string> fault = check_preset_name(name)) throw Error(*fault);
  const std::optional<fs::path> path = saved_preset_path(name);
  if (!path) throw Error("there is no home folder to save a preset in");
  std::error_code problem;
  fs::create_directories(path->parent_path(), problem);
  if (problem) throw Error(fmt::format("cannot write {}: {}", path->string(), problem.message()));
  save_show(*path, params, replace);
  return *path;
}

}  // namespace sandreel
