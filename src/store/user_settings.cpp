#include "store/user_settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <utility>

#include "platform/output_file.hpp"
#include "platform/system.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 1;
constexpr std::size_t kMaxPaths = 10;
constexpr std::uintmax_t kLargestFileBytes = 1U << 20U;

/// The settings file, with all its keys, also those that this program does not know.
struct Settings {
  fs::path file;
  toml::table table;
};

std::optional<toml::table> parse(const std::string& text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

bool well_formed(const toml::table& table) {
  const toml::array* recent = table["recent"].as_array();
  return table["version"].value<int>() == kFormatVersion &&
         (recent == nullptr ? !table.contains("recent")
                            : recent->empty() || recent->is_homogeneous<std::string>());
}

/// Nothing if the file is not to be written: it is of a later format, or cannot be read or set aside.
std::optional<Settings> read_settings(std::string& notice) {
  const std::optional<fs::path> folder = config_folder();
  if (!folder) return std::nullopt;
  const Settings fresh{*folder / "settings.toml", toml::table{{"version", kFormatVersion}}};
  std::error_code problem;
  const std::uintmax_t size = fs::file_size(fresh.file, problem);
  if (problem == std::errc::no_such_file_or_directory) return fresh;
  if (problem) return std::nullopt;
  const std::ifstream file(fresh.file);
  if (!file) return std::nullopt;

  std::ostringstream text;
  if (size <= kLargestFileBytes) text << file.rdbuf();
  const std::optional<toml::table> table = parse(text.str());
  if (table && (*table)["version"].value<int>() > kFormatVersion) return std::nullopt;
  if (table && well_formed(*table)) return Settings{fresh.file, *table};
  const std::optional<fs::path> aside = take_free_name(
      *folder / "settings-damaged.toml", [&](const fs::path& name) { return take_name(fresh.file, name); });
  if (!aside) return std::nullopt;
  notice = fmt::format("{} is damaged, and was set aside as {}", fresh.file.string(), aside->string());
  return fresh;
}

std::vector<fs::path> paths_in(const toml::table& table) {
  std::vector<fs::path> paths;
  if (const toml::array* recent = table["recent"].as_array()) {
    for (const toml::node& node : *recent) paths.emplace_back(node.ref<std::string>());
  }
  return paths;
}

std::string text_of(const toml::table& table) {
  std::ostringstream text;
  text << table << '\n';
  return text.str();
}

void write_settings(const Settings& settings) {
  std::error_code ignored;
  fs::create_directories(settings.file.parent_path(), ignored);
  try {
    write_whole(settings.file, text_of(settings.table), FileSet::anything());
  } catch (const Error&) {
    return;  // an unwritable home folder should not cause a message for every video
  }
}

/// TOML holds only UTF-8, and a file's name may be any bytes.
bool storable(const fs::path& path) {
  const toml::table table{{"path", path.string()}};
  return parse(text_of(table)) == table;
}

void put_first(const fs::path& path, std::vector<fs::path>& paths) {
  std::erase(paths, path);
  paths.insert(paths.begin(), path);
  if (paths.size() > kMaxPaths) paths.resize(kMaxPaths);
}

}  // namespace

UserSettings::UserSettings(Messages& messages) : messages_(messages) {
  std::string notice;
  const std::optional<Settings> settings = read_settings(notice);
  if (!notice.empty()) messages.error(notice);
  if (!settings) return;
  const toml::table& table = settings->table;
  paths_ = paths_in(table);
  const Size size{table["window"][0].value_or(0), table["window"][1].value_or(0)};
  if (size.width > 0 && size.height > 0) window_ = size;
  volume_ = table["volume"].value<int>();
}

void UserSettings::remember(std::optional<Size> window, std::optional<int> volume) {
  finish();
  if (!window && !volume) return;
  std::string notice;
  std::optional<Settings> settings = read_settings(notice);
  if (!notice.empty()) messages_.error(notice);
  if (!settings) return;
  if (window) settings->table.insert_or_assign("window", toml::array{window->width, window->height});
  if (volume) settings->table.insert_or_assign("volume", *volume);
  write_settings(*settings);
}

void UserSettings::add_recent(const fs::path& path) {
  std::error_code problem;
  const fs::path whole = fs::absolute(path, problem).lexically_normal();
  if (problem || !storable(whole)) return;
  finish();
  put_first(whole, paths_);
  saving_ = std::async(std::launch::async, &UserSettings::save, paths_);
}

UserSettings::Saved UserSettings::save(std::vector<fs::path> paths) {
  const fs::path newest = paths.front();
  Saved saved{std::move(paths), ""};
  std::optional<Settings> settings = read_settings(saved.notice);  // another window may have added to it
  if (!settings) return saved;
  if (settings->table.contains("recent")) saved.paths = paths_in(settings->table);
  put_first(newest, saved.paths);

  toml::array recent;
  for (const fs::path& each : saved.paths) recent.push_back(each.string());
  settings->table.insert_or_assign("recent", recent);
  write_settings(*settings);
  return saved;
}

void UserSettings::update() {
  if (ready(saving_)) finish();
}

void UserSettings::finish() {
  if (!saving_.valid()) return;
  Saved saved = saving_.get();
  paths_ = std::move(saved.paths);
  if (!saved.notice.empty()) messages_.error(saved.notice);
}

}  // namespace sandreel
