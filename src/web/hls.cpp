#include "web/hls.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <sstream>
#include <string_view>
#include <utility>

#include "support/text.hpp"

namespace sandreel {
namespace {

/// 0 if the text begins with none.
template <typename Number>
Number leading_number(std::string_view text) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string_view quoted_attribute(std::string_view attributes, const std::string& name) {
  const std::size_t place = attributes.find(name + "=\"");
  if (place == std::string_view::npos) return "";
  attributes.remove_prefix(place + name.size() + 2);
  return attributes.substr(0, attributes.find('"'));
}

/// "LENGTH@OFFSET"; or "LENGTH", which goes on from the end of the range before it.
void set_range(std::string_view text, const std::vector<Segment>& before, Segment& segment) {
  if (text.empty()) return;
  segment.address.longest_range = leading_number<std::uint32_t>(text);
  if (const std::size_t mark = text.find('@'); mark != std::string_view::npos) {
    constexpr std::int64_t kLargestFile = std::int64_t{1} << 50U;
    segment.offset =
        std::clamp<std::int64_t>(leading_number<std::int64_t>(text.substr(mark + 1)), 0, kLargestFile);
  } else if (!before.empty()) {
    segment.offset = before.back().offset + before.back().address.longest_range.value_or(0);
  }
}

}  // namespace

bool is_live_playlist(const std::string& text) {
  return text.find("#EXTINF") != std::string::npos && text.find("#EXT-X-ENDLIST") == std::string::npos &&
         text.find("#EXT-X-PLAYLIST-TYPE:VOD") == std::string::npos;
}

std::vector<Segment> segments_in_playlist(const std::string& text) {
  std::vector<Segment> segments;
  Segment next;
  std::istringstream lines(text);
  for (std::string whole; std::getline(lines, whole);) {
    const std::string_view line = trim(whole);
    const std::string_view tag = line.substr(0, line.find(':'));
    const std::string_view value = line.substr(std::min(tag.size() + 1, line.size()));
    if (tag == "#EXT-X-DISCONTINUITY" || (tag == "#EXT-X-KEY" && value != "METHOD=NONE")) return {};
    if (tag == "#EXTINF") next.seconds = leading_number<double>(value);
    if (tag == "#EXT-X-BYTERANGE") set_range(value, segments, next);
    if (tag == "#EXT-X-MAP") {
      if (!segments.empty()) return {};
      Segment header{{std::string(quoted_attribute(value, "URI"))}};
      set_range(quoted_attribute(value, "BYTERANGE"), segments, header);
      segments.push_back(std::move(header));
    } else if (!line.empty() && !line.starts_with('#')) {
      next.address.link = line;
      segments.push_back(std::exchange(next, {}));
    }
  }
  return segments;
}

}  // namespace sandreel
