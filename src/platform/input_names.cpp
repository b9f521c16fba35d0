#include "platform/input_names.hpp"

#include <fcntl.h>
#include <glib.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <sstream>

#include "platform/descriptor.hpp"
#include "platform/system.hpp"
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

/// By letters whatever their case, and with "2" before "10".
std::vector<fs::path> sorted_entries(const fs::path& folder, std::error_code& problem) {
  std::vector<fs::path> paths;
  for (fs::directory_iterator entry(folder, problem); entry != fs::directory_iterator();
       entry.increment(problem))
    paths.push_back(entry->path());
  std::ranges::sort(paths);
  std::ranges::stable_sort(paths, [](const fs::path& one, const fs::path& other) {
    return strverscmp(lower_case(one.string()).c_str(), lower_case(other.string()).c_str()) < 0;
  });
  return paths;
}

/// A camera has further devices, such as one for its metadata, that give no pictures. Nor does a stage of
/// a media controller, until another program has set up its pipeline.
std::optional<std::string> camera_name(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_character_file(path, ignored)) return std::nullopt;
  const Descriptor device(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  v4l2_capability able{};
  if (!device || ioctl(device.number(), VIDIOC_QUERYCAP, &able) != 0) return std::nullopt;
  const auto own = (able.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? able.device_caps : able.capabilities;
  if ((own & V4L2_CAP_VIDEO_CAPTURE) == 0 || (own & V4L2_CAP_IO_MC) != 0) return std::nullopt;
  return std::string(std::begin(able.card), std::ranges::find(able.card, 0));
}

}  // namespace

bool is_link(const fs::path& name) {
  const std::string text = lower_case(name.string());
  return text.starts_with("http://") || text.starts_with("https://");
}

fs::path without_file_scheme(const std::string& name) {
  const Owned<char, g_free> path(g_filename_from_uri(name.c_str(), nullptr, nullptr));
  return path ? path.get() : name;
}

std::string with_file_scheme(const fs::path& path) {
  std::error_code ignored;
  const Owned<char, g_free> address(g_filename_to_uri(fs::absolute(path, ignored).c_str(), nullptr, nullptr));
  return address ? address.get() : "";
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
  std::vector<fs::path> files = sorted_entries(folder, problem);
  if (problem) throw file_error(folder, problem.message());
  std::erase_if(files, [&](const fs::path& path) {
    return !fs::is_regular_file(path, problem) || path.filename().string().starts_with('.') ||
           is_companion(path);
  });
  if (files.empty()) throw file_error(folder, "is a folder with no videos in it");
  return files;
}

bool is_camera(const fs::path& path) { return camera_name(path).has_value(); }

std::vector<CameraDevice> list_cameras(const fs::path& devices) {
  std::vector<CameraDevice> cameras;
  std::error_code ignored;
  for (const fs::path& path : sorted_entries(devices, ignored)) {
    if (!path.filename().string().starts_with("video")) continue;
    if (const std::optional<std::string> name = camera_name(path)) cameras.push_back({path, *name});
  }
  return cameras;
}

}  // namespace sandreel
