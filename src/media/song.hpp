#pragma once

#include <optional>

#include "libav/media_file.hpp"
#include "media/video.hpp"

namespace sandreel {

/// Opens a file that has only sound. Its picture is its cover; or else its title, or the file's name, set in
/// a picture of that `aspect`. Throws Error.
Video open_song(const MediaFile& file, std::optional<int> track, float aspect);

}  // namespace sandreel
