#include "platform/input_names.hpp"

#include <glib.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "platform/files.hpp"
#include "platform/places.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

/// What is usually kept beside videos.
bool is_companion(const fs::path& path) {
  constexpr std::array kExtensions{".ass",  ".db",  ".ini", ".json", ".lrc", ".m3u", ".md",  ".nfo",
                                   ".part", ".srt", ".sub", ".toml", ".txt", ".vtt", ".xml", ".xmp"};
  return std::ranges::count(kExtensions, extension_of(path)) > 0;
}

}  // namespace

bool is_link(const fs::path& name) {
  const std::string text = lower_case(name.string());
  return text.starts_with("http://") || text.starts_with("https://");
}

fs::path without_file_scheme(const std::string& name) {
  const Owned<char, g_free> path(g_filename_from_uri(name.c_str(), nullptr, nullptr));
  return path ? path.get() : plain_name(name);
}

std::string with_file_scheme(const fs::path& path) {
  const Owned<char, g_free> address(g_filename_to_uri(whole_path(path).string().c_str(), nullptr, nullptr));
  return address ? address.get() : path.string();
}

std::vector<fs::path> names_in(std::string_view text) {
  std::vector<fs::path> names;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    std::string_view name = trim(line);
    if (name.size() > 2 && name.front() == name.back() && (name.front() == '"' || name.front() == '\''))
      name = name.substr(1, name.size() - 2);
    if (!name.empty() && name != "-" && !name.starts_with('#'))
      names.push_back(without_file_scheme(with_home(std::string(name))));
  }
  return names;
}

std::vector<fs::path> files_in_folder(const fs::path& folder) {
  std::error_code problem;
  std::vector<fs::path> files = list_folder(folder, problem);
  if (problem) throw file_error(folder, problem.message());
  std::erase_if(files, [&](const fs::path& path) {
    return !fs::is_regular_file(path, problem) || path.filename().string().starts_with('.') ||
           is_companion(path);
  });
  if (files.empty()) throw file_error(folder, "is a folder with no videos in it");
  std::ranges::sort(files, sorts_before);
  return files;
}

}  // namespace sandreel
