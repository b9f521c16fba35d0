#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "libav/byte_source.hpp"

namespace sandreel {

// A film keeps the settings that made it as its comment: a tag in MP4 and Matroska, a comment extension in
// GIF, and a tEXt chunk in PNG. FFmpeg writes only the first.

/// What the settings begin with, by which they are told from any other comment.
constexpr std::string_view kSettingsMark = "# A sandreel preset";

/// The bytes that go before a GIF's trailer.
std::string gif_comment(std::string_view settings);

/// The whole PNG file, with the comment added.
std::string with_png_comment(std::string png, std::string_view settings);

/// Nothing if the file is not a film or a picture. Throws Error if it is one that holds no settings.
std::optional<std::string> stored_settings(const ByteSource& file);

}  // namespace sandreel
