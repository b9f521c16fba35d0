#include "libav/handles.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <new>
#include <span>

#include "support/error.hpp"

namespace sandreel {
namespace {

template <typename Handle>
Handle* allocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

}  // namespace

AvFrame new_frame() { return AvFrame(allocated(av_frame_alloc())); }
AvPacket new_packet() { return AvPacket(allocated(av_packet_alloc())); }

AVStream& new_stream(AVFormatContext& muxer) { return *allocated(avformat_new_stream(&muxer, nullptr)); }

AvIo new_io(void* opaque, int (*read)(void*, std::uint8_t*, int)) {
  constexpr int kBufferBytes = 1 << 16;
  auto* buffer = static_cast<unsigned char*>(allocated(av_malloc(kBufferBytes)));
  return AvIo(allocated(
      avio_alloc_context(buffer, kBufferBytes, read == nullptr ? 1 : 0, opaque, read, nullptr, nullptr)));
}

void free_io(AVIOContext* io) {
  av_freep(&io->buffer);
  avio_context_free(&io);
}

std::int64_t duration_of(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return frame.duration;
#else
  return frame.pkt_duration;
#endif
}

const char* first_field_of(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  const bool interlaced = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
  const bool top = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
  const bool interlaced = frame.interlaced_frame != 0;
  const bool top = frame.top_field_first != 0;
#endif
  if (!interlaced) return nullptr;
  return top ? "top" : "bottom";
}

bool format_has(int format, std::uint64_t flags) {
  const AVPixFmtDescriptor* pixels = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format));
  return pixels != nullptr && (pixels->flags & flags) != 0;
}

std::string_view side_data_of(const AVStream& stream, AVPacketSideDataType type) {
#if LIBAVCODEC_VERSION_MAJOR >= 61
  const std::span all(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
  const std::span all(stream.side_data, stream.nb_side_data);
#endif
  const auto found = std::ranges::find(all, type, &AVPacketSideData::type);
  return found == all.end() ? std::string_view() : bytes_of(*found);
}

std::string_view side_data_of(const AVFrame& frame, AVFrameSideDataType type) {
  const AVFrameSideData* found = av_frame_get_side_data(&frame, type);
  return found == nullptr ? std::string_view() : bytes_of(*found);
}

std::string av_error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

int av_check(int result, std::string_view what) {
  if (result < 0) throw Error(fmt::format("{}: {}", what, av_error_text(result)));
  return result;
}

void silence_libav() { av_log_set_level(AV_LOG_QUIET); }

}  // namespace sandreel
