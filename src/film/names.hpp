#pragma once

#include <filesystem>
#include <string_view>

namespace sandreel {

/// A full path that nothing has yet, for a picture or a film of this video: "sandreel-VIDEO-DATE-TIME" and
/// the extension. It is in the working folder, or in the home folder if that cannot be written.
std::filesystem::path default_name(const std::filesystem::path& video, std::string_view extension);

}  // namespace sandreel
