#pragma once

#include <string>
#include <string_view>

#include "media/video.hpp"

namespace sandreel {

/// A full path that nothing has yet, for a picture or a film of this video: "sandreel-VIDEO-DATE-TIME" and
/// the extension. It is in the working folder, or in the home folder if that cannot be written.
std::string default_name(const Video& video, std::string_view extension);

}  // namespace sandreel
