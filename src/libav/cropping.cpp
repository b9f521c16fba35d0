#include "libav/cropping.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace sandreel {

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)

Cropping read_cropping(const AVFormatContext& /*format*/, AVStream& stream, std::string_view /*header*/) {
  Cropping sides{};
  side_data_of(stream, AV_PKT_DATA_FRAME_CROPPING).copy(reinterpret_cast<char*>(sides.data()), sizeof sides);
  return sides;
}

#else

namespace {

using namespace std::string_view_literals;

constexpr std::uint64_t kWidestCut = 1 << 16;

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8U | static_cast<std::uint8_t>(byte);
  return number;
}

/// An EBML id or size, whose first set bit gives its length.
std::string_view take_field(std::string_view& bytes) {
  const std::string_view field =
      bytes.substr(0, bytes.empty() ? 0 : std::countl_zero(static_cast<std::uint8_t>(bytes[0])) + 1);
  bytes.remove_prefix(field.size());
  return field;
}

/// The contents of the EBML elements that have this id, among those that `bytes` begins with.
std::vector<std::string_view> elements(std::string_view bytes, std::string_view id) {
  std::vector<std::string_view> found;
  while (!bytes.empty()) {
    const std::string_view own_id = take_field(bytes);
    const std::string_view size = take_field(bytes);
    const std::string_view content = bytes.substr(0, big_endian(size) & ((1ULL << 7 * size.size()) - 1));
    if (own_id == id) found.push_back(content);
    bytes.remove_prefix(content.size());
  }
  return found;
}

/// The Video elements, in the order of the streams. The id of Tracks stands in the file's index too.
std::vector<std::string_view> matroska_videos(std::string_view header) {
  constexpr std::string_view kTracks = "\x16\x54\xAE\x6B";
  std::vector<std::string_view> videos;
  for (std::size_t at = 0; videos.empty() && (at = header.find(kTracks, at)) != std::string_view::npos;
       ++at) {
    if (header.substr(0, at).ends_with("\x53\xAB\x84")) continue;  // SeekID
    for (const std::string_view entry : elements(elements(header.substr(at), kTracks).at(0), "\xAE")) {
      for (const std::string_view video : elements(entry, "\xE0")) videos.push_back(video);
    }
  }
  return videos;
}

Cropping matroska_cropping(const AVFormatContext& format, AVStream& stream, std::string_view header) {
  const std::vector<std::string_view> videos = matroska_videos(header);
  const std::size_t place =
      std::ranges::count(std::span(format.streams, stream.index), AVMEDIA_TYPE_VIDEO,
                         [](const AVStream* other) { return other->codecpar->codec_type; });
  if (place >= videos.size()) return {};
  const auto number = [&](std::string_view id) {
    const std::vector<std::string_view> found = elements(videos[place], id);
    return found.empty() ? 0 : static_cast<int>(std::min(big_endian(found[0]), kWidestCut));
  };
  const Cropping cut{number("\x54\xBB"), number("\x54\xAA"), number("\x54\xCC"), number("\x54\xDD")};
  const AVCodecParameters& coded = *stream.codecpar;
  const AVRational left{coded.height - cut[0] - cut[1], coded.width - cut[2] - cut[3]};
  // DisplayWidth is that of what is left, where FFmpeg has taken it for the whole picture's.
  if (number("\x54\xB0") > 0 && left.num > 0 && left.den > 0)
    stream.sample_aspect_ratio =
        av_mul_q(stream.sample_aspect_ratio, av_mul_q(left, {coded.width, coded.height}));
  return cut;
}

/// The clean aperture is four fractions: its width and height, and its offset from the middle.
Cropping mp4_cropping(const AVStream& stream, std::string_view header) {
  constexpr std::string_view kBox =
      "\0\0\0\x28"
      "clap"sv;
  for (std::size_t at = 0; (at = header.find(kBox, at)) != std::string_view::npos && at + 40 <= header.size();
       ++at) {
    const std::size_t track = header.rfind("tkhd", at);
    if (track == std::string_view::npos) continue;
    const bool long_times = header[track + 4] == 1;
    if (std::cmp_not_equal(big_endian(header.substr(track + (long_times ? 24 : 16), 4)), stream.id)) continue;
    const auto fraction = [&](std::size_t k) {
      const auto part = [&](std::size_t offset) {
        return static_cast<std::int32_t>(big_endian(header.substr(at + offset, 4)));
      };
      return part(8 + 8 * k) / std::max<double>(part(12 + 8 * k), 1);
    };
    const auto side = [](double pixels) {
      return static_cast<int>(std::lround(std::clamp<double>(pixels, 0, kWidestCut)));
    };
    const double across = (stream.codecpar->width - fraction(0)) / 2;
    const double down = (stream.codecpar->height - fraction(1)) / 2;
    return {side(down + fraction(3)), side(down - fraction(3)), side(across + fraction(2)),
            side(across - fraction(2))};
  }
  return {};
}

}  // namespace

Cropping read_cropping(const AVFormatContext& format, AVStream& stream, std::string_view header) {
  if (stream.codecpar->codec_type != AVMEDIA_TYPE_VIDEO) return {};
  const std::string_view name = format.iformat->name;
  if (name.starts_with("matroska")) return matroska_cropping(format, stream, header);
  return name.starts_with("mov") ? mp4_cropping(stream, header) : Cropping{};
}

#endif

}  // namespace sandreel
