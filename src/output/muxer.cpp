#include "output/muxer.hpp"

extern "C" {
#include <libavutil/opt.h>
}
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <new>

#include "support/error.hpp"

namespace sandreel {
namespace {

const char* container_for(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  if (extension == ".mp4") return "mp4";
  if (extension == ".mkv") return "matroska";
  throw UsageError(fmt::format("{}: the output's name must end in .mp4 or .mkv", path));
}

}  // namespace

AvCodec new_encoder(AVCodecID codec) {
  const AVCodec* encoder = avcodec_find_encoder(codec);
  if (encoder == nullptr) throw Error(fmt::format("this FFmpeg has no {} encoder", avcodec_get_name(codec)));
  AvCodec context(avcodec_alloc_context3(encoder));
  if (!context) throw std::bad_alloc();
  return context;
}

void Muxer::close(AVFormatContext* format) {
  avio_closep(&format->pb);
  avformat_free_context(format);
}

Muxer::Muxer(const std::string& path)
    : failure_(fmt::format("cannot write {}", path)), container_(container_for(path)), file_(path) {
  const std::string url = "file:" + file_.working_path();  // a colon in the name is then no protocol
  AVFormatContext* format = nullptr;
  av_check(avformat_alloc_output_context2(&format, nullptr, container_, url.c_str()), failure_);
  format_.reset(format);
  av_check(avio_open(&format->pb, url.c_str(), AVIO_FLAG_WRITE), failure_);
  (void)av_opt_set(format->priv_data, "movflags", "+faststart", 0);  // only MP4 has the option
}

AVStream& Muxer::new_stream() {
  AVStream* stream = avformat_new_stream(format_.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  return *stream;
}

int Muxer::add_stream(AVCodecContext& encoder) {
  encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  av_check(avcodec_open2(&encoder, nullptr, nullptr), failure_);
  AVStream& stream = new_stream();
  av_check(avcodec_parameters_from_context(stream.codecpar, &encoder), failure_);
  stream.time_base = encoder.time_base;
  stream.avg_frame_rate = encoder.framerate;
  return stream.index;
}

int Muxer::add_stream(const AVCodecParameters& parameters) {
  const AVStream& stream = new_stream();
  av_check(avcodec_parameters_copy(stream.codecpar, &parameters), failure_);
  stream.codecpar->codec_tag = 0;
  return stream.index;
}

void Muxer::begin() { av_check(avformat_write_header(format_.get(), nullptr), failure_); }

void Muxer::write(int stream, AVPacket& packet, AVRational time_base) {
  packet.stream_index = stream;
  av_packet_rescale_ts(&packet, time_base, format_->streams[stream]->time_base);
  av_check(av_interleaved_write_frame(format_.get(), &packet), failure_);
}

void Muxer::encode(int stream, AVCodecContext& encoder, const AVFrame* frame) {
  av_check(avcodec_send_frame(&encoder, frame), failure_);
  for (;;) {
    const int result = avcodec_receive_packet(&encoder, packet_.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    av_check(result, failure_);
    if (encoder.codec_type == AVMEDIA_TYPE_VIDEO) packet_->duration = 1;
    write(stream, *packet_, encoder.time_base);
  }
}

void Muxer::finish(Ending ending) {
  av_check(av_write_trailer(format_.get()), failure_);
  av_check(avio_closep(&format_->pb), failure_);
  file_.commit(ending);
}

}  // namespace sandreel
