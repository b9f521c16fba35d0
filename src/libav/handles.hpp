#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>
}

#include <cstdint>
#include <string>
#include <string_view>

#include "support/owned.hpp"

namespace sandreel {

using AvFrame = Owned<AVFrame, av_frame_free>;
using AvPacket = Owned<AVPacket, av_packet_free>;
using AvCodec = Owned<AVCodecContext, avcodec_free_context>;

using AvMuxer = Owned<AVFormatContext, avformat_free_context>;

void free_io(AVIOContext* io);
using AvIo = Owned<AVIOContext, free_io>;

/// The time base of the decoded frames that this program passes around.
constexpr AVRational kMicroseconds{1, 1000000};

/// A rate of frames, such as 30000/1001 for 29.97002997.
inline AVRational as_fraction(double rate) { return av_d2q(rate, 100000); }

AvFrame new_frame();
AvPacket new_packet();
AVStream& new_stream(AVFormatContext& muxer);

/// For reading through `read`; or, without that, for writing. The caller sets the other functions.
AvIo new_io(void* opaque, int (*read)(void*, std::uint8_t*, int) = nullptr);

/// In the frame's time base; 0 if it is not known.
std::int64_t duration_of(const AVFrame& frame);

/// "top" or "bottom" if the frame is interlaced, and null otherwise.
const char* first_field_of(const AVFrame& frame);

/// Whether pixels of this AVPixelFormat have any of these AV_PIX_FMT_FLAG_ bits.
bool format_has(int format, std::uint64_t flags);

/// Empty if it has none of that type.
std::string_view side_data_of(const AVStream& stream, AVPacketSideDataType type);
std::string_view side_data_of(const AVFrame& frame, AVFrameSideDataType type);

/// Of a packet, or of side data.
std::string_view bytes_of(const auto& holder) {
  return {reinterpret_cast<const char*>(holder.data), static_cast<std::size_t>(holder.size)};
}

/// FFmpeg's text for one of its error codes.
std::string av_error_text(int code);

/// Returns `result`, or throws Error("WHAT: CAUSE") if it is an error code.
int av_check(int result, std::string_view what);

/// Keeps FFmpeg's own messages off the terminal: callers report each failure themselves.
void silence_libav();

}  // namespace sandreel
