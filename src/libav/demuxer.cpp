#include "libav/demuxer.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <new>
#include <span>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr int kBufferBytes = 1 << 16;
constexpr std::array<std::string_view, 6> kListFormats{"concat", "hls", "dash", "imf", "sdp", "vobsub"};

int read_bytes(void* cursor, std::uint8_t* into, int size) {
  const std::int64_t count =
      static_cast<ByteCursor*>(cursor)->read({reinterpret_cast<char*>(into), static_cast<std::size_t>(size)});
  return count == 0 ? AVERROR_EOF : static_cast<int>(count);
}

std::int64_t seek_bytes(void* opaque, std::int64_t offset, int whence) {
  ByteCursor& cursor = *static_cast<ByteCursor*>(opaque);
  switch (whence & ~AVSEEK_FORCE) {
    case AVSEEK_SIZE: return cursor.source.size();
    case SEEK_CUR: return cursor.offset += offset;
    case SEEK_END: return cursor.offset = cursor.source.size() + offset;
    default: return cursor.offset = offset;
  }
}

std::string_view why_not_media(const ByteSource& source) {
  std::string opening(512, '\0');
  (void)source.read(0, opening);
  std::ranges::transform(opening, opening.begin(), [](unsigned char c) { return std::tolower(c); });
  if (opening.find("<html") != std::string::npos || opening.find("<!doctype html") != std::string::npos) {
    return "is a web page, not a video";
  }
  return "is not a video, or not of a kind that FFmpeg knows";
}

void check_size(const ByteSource& source, double width, double height) {
  if (width * height <= kMaxPixels) return;
  throw file_error(source.name(),
                   fmt::format("its picture, {:.0f}x{:.0f}, is over the limit of {} million pixels", width,
                               height, kMaxPixels / 1000000));
}

/// A small PNG can hold a huge picture, and FFmpeg tells its size only by decoding it.
void check_png_size(const ByteSource& source) {
  std::string header(24, '\0');
  (void)source.read(0, header);
  if (header.starts_with("\x89PNG")) check_size(source, AV_RB32(&header[16]), AV_RB32(&header[20]));
}

}  // namespace

void Demuxer::free_io(AVIOContext* io) {
  av_freep(&io->buffer);
  avio_context_free(&io);
}

Demuxer::Demuxer(const ByteSource& source) : cursor_{source} {
  auto* buffer = static_cast<unsigned char*>(av_malloc(kBufferBytes));
  io_.reset(avio_alloc_context(buffer, kBufferBytes, 0, &cursor_, read_bytes, nullptr, seek_bytes));
  if (buffer == nullptr || !io_) throw std::bad_alloc();

  const AVInputFormat* kind = nullptr;
  if (av_probe_input_buffer(io_.get(), &kind, "", nullptr, 0, 0) < 0)
    throw file_error(source.name(), why_not_media(source));
  if (std::ranges::count(kListFormats, kind->name) > 0)
    throw file_error(source.name(), "is a playlist, not a video");

  AVFormatContext* context = avformat_alloc_context();
  if (context == nullptr) throw std::bad_alloc();
  context->pb = io_.get();
  av_opt_set(context, "protocol_whitelist", "none", 0);
  if (const int result = avformat_open_input(&context, "", kind, nullptr); result < 0) {
    if (std::string_view(kind->name).starts_with("mov")) {
      throw file_error(source.name(), "has no index (moov atom): the file is incomplete or damaged");
    }
    throw file_error(source.name(), fmt::format("is damaged ({})", av_error_text(result)));
  }
  format_.reset(context);
  read_stream_info();
}

void Demuxer::read_stream_info() {
  const auto check_sizes = [this] {
    for (const AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
      if ((stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
        check_size(cursor_.source, stream->codecpar->width, stream->codecpar->height);
    }
  };
  check_sizes();
  check_png_size(cursor_.source);
  // Finding out the rest decodes pictures, whose true size may be another.
  std::vector<AVDictionary*> limits(format_->nb_streams);
  for (AVDictionary*& limit : limits) av_dict_set_int(&limit, "max_pixels", kMaxPixels, 0);
  const int result = avformat_find_stream_info(format_.get(), limits.data());
  for (AVDictionary*& limit : limits) av_dict_free(&limit);
  av_check(result, cursor_.source.name());
  check_sizes();
}

std::int64_t Demuxer::origin() const {
  return format_->start_time == AV_NOPTS_VALUE ? 0 : format_->start_time;
}

void Demuxer::seek(int stream, double seconds) {
  // A format without an index seeks to any frame, and decoding starts at the key frame after it.
  const bool indexed = avformat_index_get_entries_count(format_->streams[stream]) > 0 &&
                       (format_->iformat->flags & AVFMT_TS_DISCONT) == 0;
  const double early = seconds - (indexed ? 0.2 : 12);
  if (early <= 0) return;
  const std::int64_t target =
      av_rescale_q(origin() + std::llround(early * 1e6), kMicroseconds, format_->streams[stream]->time_base);
  (void)av_seek_frame(format_.get(), stream, target, AVSEEK_FLAG_BACKWARD);
}

/// Joined and broadcast streams start their clock again, or skip ahead. One shift for all streams keeps them
/// in step.
void Demuxer::close_gap(const AVPacket& packet) {
  constexpr std::int64_t kMaxBack = 700000;  // microseconds
  constexpr std::int64_t kMaxAhead = 30000000;
  const AVMediaType kind = format_->streams[packet.stream_index]->codecpar->codec_type;
  if (packet.dts == AV_NOPTS_VALUE || (kind != AVMEDIA_TYPE_VIDEO && kind != AVMEDIA_TYPE_AUDIO)) return;
  const std::int64_t time = packet.dts + shift_;
  StreamClock& clock = clocks_.try_emplace(packet.stream_index, StreamClock{time, time}).first->second;
  // Where the format allows no jumps, a long gap is intended, and a packet's duration may be a guess.
  const bool may_jump = (format_->iformat->flags & AVFMT_TS_DISCONT) != 0;
  const std::int64_t gap = time - clock.expected;
  if (may_jump ? gap < -kMaxBack || gap > kMaxAhead
               : kind == AVMEDIA_TYPE_VIDEO && time < clock.latest - AV_TIME_BASE)
    shift_ -= gap;
  clock = {packet.dts + shift_, packet.dts + shift_ + packet.duration};
}

bool Demuxer::read(int stream, AVPacket& packet) {
  do {
    av_packet_unref(&packet);
    if (av_read_frame(format_.get(), &packet) < 0) return false;
    av_packet_rescale_ts(&packet, format_->streams[packet.stream_index]->time_base, kMicroseconds);
    if ((format_->iformat->flags & AVFMT_TS_DISCONT) != 0 || packet.stream_index == stream) close_gap(packet);
  } while (packet.stream_index != stream);
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += shift_ - origin();
  if (packet.dts != AV_NOPTS_VALUE) packet.dts += shift_ - origin();
  return true;
}

}  // namespace sandreel
