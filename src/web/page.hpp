#pragma once
// What the user's yt-dlp finds at a link.
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/byte_source.hpp"
#include "web/connection.hpp"
#include "web/segments.hpp"

namespace sandreel {

constexpr const char* kPageReader = "yt-dlp";

/// The picture, the sound, or both.
struct PageFormat {
  enum class Kind {
    kFile,
    kSegments,
    kOther  ///< Only yt-dlp can fetch it.
  };

  Address address;  ///< Of the file, or of the list of segments.
  Kind kind = Kind::kOther;
  bool hls = false;
  std::vector<Segment> segments{};
};

struct Page {
  std::string name;  ///< For messages.
  std::string title;
  PageFormat picture;
  std::optional<PageFormat> sound{};  ///< If it comes apart from the picture.
  bool live = false;
  std::optional<double> seconds{};  ///< Often rounded to whole ones.
  std::string proxy{};              ///< That of the user's settings or environment, whatever its exceptions.
  std::string info{};               ///< yt-dlp's answer, with only these formats.
};

/// Asks yt-dlp, with the user's cookies and proxy, and without what their settings would write. Throws Error.
Page look_up_page(const std::string& link, const Cancelled& cancelled);

/// Has yt-dlp fetch the video, as one stream in any codec. Throws Error, also at the end of a stream that has
/// failed.
std::shared_ptr<ByteSource> stream_page(const Page& page);

}  // namespace sandreel
