#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "params/params.hpp"
#include "platform/byte_source.hpp"

namespace sandreel {

// A film keeps the settings that made it as its comment: a tag in MP4 and Matroska, a comment extension in
// GIF, and a tEXt chunk in PNG. FFmpeg writes only the first.

/// The text to store: a preset file that names the seed in a comment.
std::string film_settings(const Params& params, std::uint64_t seed);

/// The bytes that go before a GIF's trailer.
std::string gif_comment(std::string_view settings);

/// The whole PNG file, with the comment added.
std::string with_png_comment(std::string png, std::string_view settings);

/// Nothing if the file is not a film or a picture. Throws Error if it is one that holds no settings.
std::optional<std::string> stored_settings(const std::shared_ptr<ByteSource>& file);

}  // namespace sandreel
