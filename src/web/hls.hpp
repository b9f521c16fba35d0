#pragma once

#include <string>
#include <vector>

#include "web/segments.hpp"

namespace sandreel {

/// Whether more segments will be added to this HLS playlist.
bool is_live_playlist(const std::string& text);

/// The segments of a media playlist (RFC 8216), with their links as it has them. None if they are not simply
/// parts of one file: if they are encrypted, or their clock or their header changes.
std::vector<Segment> segments_in_playlist(const std::string& text);

}  // namespace sandreel
