#pragma once

#include <filesystem>
#include <optional>

#include "media/sound_file.hpp"
#include "media/title.hpp"
#include "media/video.hpp"

namespace sandreel {

/// What the user has asked to see and hear.
struct InputRequest {
  /// A file, a camera, a pipe, a link, or a web page whose video yt-dlp finds. Without it or a title, the
  /// demo.
  std::optional<std::filesystem::path> name{};
  std::optional<Title> title{};
  std::optional<std::filesystem::path> sound{};  ///< A file or a link, in place of the picture's own sound.
  Tracks tracks{};
  std::optional<bool> mirror{};  ///< By default, only a camera is mirrored.
  float aspect = kTitleAspect;   ///< Of a title, a song's too.
};

/// Both throw Error.
SoundFile open_named_sound(const std::filesystem::path& name, std::optional<int> track,
                           const Cancelled& cancelled);
Video open_requested(const InputRequest& request, const Cancelled& cancelled);

}  // namespace sandreel
