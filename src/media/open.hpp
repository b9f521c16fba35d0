#pragma once

#include <filesystem>
#include <optional>

#include "media/video.hpp"

namespace sandreel {

/// Opens what the user has named: a file, a camera, a pipe, a link, or a web page whose video yt-dlp finds.
/// Without `mirror`, only a camera is mirrored. Throws Error.
Video open_named(const std::filesystem::path& name, Tracks tracks, std::optional<bool> mirror,
                 const Cancelled& cancelled);

}  // namespace sandreel
