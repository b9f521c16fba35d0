#include "document/session.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <string>
#include <utility>

#include "platform/byte_source.hpp"
#include "platform/input_names.hpp"
#include "platform/link_text.hpp"
#include "platform/output_file.hpp"
#include "platform/places.hpp"
#include "store/presets.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

constexpr int kSessionVersion = 1;
constexpr const char* kSessionFolder = "session";
constexpr const char* kSessionFile = "last.toml";

constexpr std::array<std::pair<const char*, bool Views::*>, 6> kViewSwitches{
    {{"beside", &Views::beside},
     {"contours", &Views::contours},
     {"wind", &Views::wind},
     {"grid", &Views::grid},
     {"force_chains", &Views::force_chains},
     {"loupe", &Views::loupe}}};
constexpr std::array<std::string_view, 3> kReferenceNames{"none", "source", "mask"};

std::vector<std::string> strings_in(const toml::array* array) {
  std::vector<std::string> strings;
  for (std::size_t k = 0; array != nullptr && k < array->size(); ++k)
    strings.push_back((*array)[k].value_or(std::string()));
  return strings;
}

/// TOML holds only UTF-8, and a name may be any bytes.
std::string address_of(const fs::path& name) {
  return is_link(name) ? link_to_request(name.string()) : with_file_scheme(name);
}

bool can_be_read_again(const fs::path& name) {
  return name != "-" && !is_pipe(name) && !follow_links(name).descriptor;
}

Session session_in(const toml::table& table) {
  Session session{.position = table["position"].value_or(0.0),
                  .look = {without_file_scheme(table["preset"].value_or("")).string(),
                           strings_in(table["set"].as_array())}};
  session.count = table["count"].value<int>();
  InputList& source = session.source;
  source.aspect = table["aspect"].value<float>();
  source.poured_in = table["poured_in"].value<bool>();
  for (const std::string& name : strings_in(table["videos"].as_array()))
    source.names.push_back(without_file_scheme(name));
  source.index = std::clamp(table["index"].value_or(0), 0, std::max(count_of(source.names) - 1, 0));
  if (const auto words = table["text"].value<std::string>())
    source.title = {*words, table["font"].value_or("")};
  source.choices = {.tracks = {table["video_track"].value<int>(), table["sound_track"].value<int>()},
                    .mirror = table["mirror"].value<bool>(),
                    .start = table["start"].value_or(0.0),
                    .duration = table["duration"].value<double>(),
                    .in_list = source.names.size() > 1};
  if (const auto sound = table["sound"].value<std::string>())
    source.choices.sound = without_file_scheme(*sound);
  for (const auto& [name, member] : kViewSwitches)
    session.views.*member = table["views"][name].value_or(false);
  if (const auto* found =
          std::ranges::find(kReferenceNames, table["views"]["reference"].value_or(std::string()));
      found != kReferenceNames.end())
    session.views.reference = static_cast<Reference>(found - kReferenceNames.begin());
  return session;
}

void add_source(const InputList& source, toml::table& table) {
  toml::array videos;
  for (int k = 0; k < count_of(source.names); ++k) {
    if (k == source.index) table.insert("index", count_of(videos));
    if (can_be_read_again(source.names[k])) videos.push_back(address_of(source.names[k]));
  }
  table.insert("videos", videos);
  if (source.title) {
    table.insert("text", source.title->words);
    table.insert("font", source.title->font);
  }
  if (!source.names.empty() && !can_be_read_again(source.names[source.index])) {
    table.erase("position");
    return;
  }
  const auto add = [&](const char* key, const auto& value) {
    if (value) table.insert(key, *value);
  };
  table.insert("start", source.choices.start);
  add("aspect", source.aspect);
  add("poured_in", source.poured_in);
  add("duration", source.choices.duration);
  add("video_track", source.choices.tracks.picture);
  add("sound_track", source.choices.tracks.sound);
  add("mirror", source.choices.mirror);
  if (source.choices.sound && can_be_read_again(*source.choices.sound))
    table.insert("sound", address_of(*source.choices.sound));
}

}  // namespace

std::optional<Session> last_session() {
  const std::optional<fs::path> config = config_folder();
  if (!config) return std::nullopt;
  try {
    const toml::table table = toml::parse_file((*config / kSessionFolder / kSessionFile).string());
    if (table["version"].value<int>() == kSessionVersion) return session_in(table);
    return std::nullopt;
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

void store_session(const Session& session) {
  toml::table views{{"reference", kReferenceNames.at(static_cast<std::size_t>(session.views.reference))}};
  for (const auto& [name, member] : kViewSwitches) views.insert(name, session.views.*member);
  toml::array settings;
  for (const std::string& setting : session.look.settings) settings.push_back(setting);
  toml::table table{
      {"version", kSessionVersion}, {"position", session.position}, {"set", settings}, {"views", views}};
  const std::optional<fs::path> file =
      session.look.automatic() ? std::nullopt : preset_file(session.look.preset);
  if (!file || can_be_read_again(*file))
    table.insert("preset", file ? address_of(*file) : session.look.preset);
  if (session.count) table.insert("count", *session.count);
  add_source(session.source, table);

  const fs::path folder = user_folder(kSessionFolder);
  std::error_code ignored;
  fs::permissions(folder, fs::perms::owner_all, ignored);  // a link may hold a password
  std::ostringstream text;
  text << table << '\n';
  write_whole(folder / kSessionFile, text.str(), FileSet::anything());
}

}  // namespace sandreel
