#include "store/user_settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <utility>

#include "platform/output_file.hpp"
#include "platform/places.hpp"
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
std::optional<Settings> read_file(std::string& notice) {
  const std::optional<fs::path> folder = config_folder();
  if (!folder) return std::nullopt;
  Settings fresh{*folder / "settings.toml", toml::table{{"version", kFormatVersion}}};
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

UserSettings settings_in(const toml::table& table) {
  UserSettings settings{.volume = table["volume"].value<int>(),
                        .midi_device = table["midi"].value<std::string>()};
  if (const toml::table* ties = table["ties"].as_table()) {
    for (const auto& [control, target] : *ties) {
      if (target.is_string()) settings.ties.emplace(control.str(), target.ref<std::string>());
    }
  }
  if (const toml::array* recent = table["recent"].as_array()) {
    for (const toml::node& node : *recent) settings.recent.emplace_back(node.ref<std::string>());
  }
  const Size size{table["window"][0].value_or(0), table["window"][1].value_or(0)};
  if (size.width > 0 && size.height > 0) settings.window = size;
  return settings;
}

std::string text_of(const toml::table& table) {
  std::ostringstream text;
  text << table << '\n';
  return text.str();
}

/// TOML holds only UTF-8, and a file's name may be any bytes.
bool storable(const std::string& name) {
  const toml::table table{{"name", name}};
  return parse(text_of(table)) == table;
}

void put_ties(const Ties& changes, toml::table& table) {
  if (!table["ties"].is_table()) table.insert_or_assign("ties", toml::table{});
  toml::table& ties = *table["ties"].as_table();
  for (const auto& [control, target] : changes) {
    ties.erase(control);
    if (!target.empty() && storable(target)) ties.insert(control, target);
  }
}

}  // namespace

void UserSettings::add_recent(const fs::path& path) {
  const fs::path whole = tidy_path(path);
  if (!storable(whole.string())) return;
  std::erase(recent, whole);
  recent.insert(recent.begin(), whole);
  if (recent.size() > kMaxPaths) recent.resize(kMaxPaths);
}

UserSettings read_settings(Messages& messages) {
  std::string notice;
  const std::optional<Settings> settings = read_file(notice);
  if (!notice.empty()) messages.error(notice);
  return settings ? settings_in(settings->table) : UserSettings{};
}

void store_settings(const UserSettings& changes) {
  if (changes.recent.empty() && !changes.window && !changes.volume && !changes.midi_device &&
      changes.ties.empty())
    return;
  std::string notice;
  std::optional<Settings> settings = read_file(notice);
  if (!notice.empty()) print_message(notice);
  if (!settings) return;
  toml::table& table = settings->table;
  UserSettings merged = settings_in(table);
  std::for_each(changes.recent.rbegin(), changes.recent.rend(),
                [&](const fs::path& path) { merged.add_recent(path); });
  toml::array recent;
  for (const fs::path& path : merged.recent) recent.push_back(path.string());
  table.insert_or_assign("recent", recent);
  if (changes.window)
    table.insert_or_assign("window", toml::array{changes.window->width, changes.window->height});
  if (changes.volume) table.insert_or_assign("volume", *changes.volume);
  if (changes.midi_device && storable(*changes.midi_device))
    table.insert_or_assign("midi", *changes.midi_device);
  if (!changes.ties.empty()) put_ties(changes.ties, table);
  std::error_code ignored;
  fs::create_directories(settings->file.parent_path(), ignored);
  try {
    write_whole(settings->file, text_of(table), FileSet::anything());
  } catch (const Error&) {
    return;
  }
}

}  // namespace sandreel
