#include "libav/decoder.hpp"

extern "C" {
#include <libavutil/opt.h>
}
#include <fmt/format.h>

#include <new>

#include "support/error.hpp"

namespace sandreel {

namespace {

AvCodec open_decoder(const std::string& name, const AVCodecParameters* parameters, DecoderSettings settings) {
  const std::string what =
      fmt::format("{}: cannot decode its {}", name, avcodec_get_name(parameters->codec_id));
  const AVCodec* decoder = avcodec_find_decoder(parameters->codec_id);
  if (decoder == nullptr) throw Error(what);
  AvCodec codec(avcodec_alloc_context3(decoder));
  if (!codec) throw std::bad_alloc();
  av_check(avcodec_parameters_to_context(codec.get(), parameters), what);
  codec->pkt_timebase = kMicroseconds;
  codec->thread_count = settings.threads;
  (void)av_opt_set_int(codec.get(), "x264_build", settings.x264_build, AV_OPT_SEARCH_CHILDREN);
  codec->max_pixels = kMaxPixels;
  av_check(avcodec_open2(codec.get(), decoder, nullptr), what);
  return codec;
}

}  // namespace

Decoder::Decoder(const ByteSource& source, int stream, double start_seconds, DecoderSettings settings)
    : demuxer_(source),
      stream_(stream),
      codec_(open_decoder(source.name(), demuxer_.format().streams[stream]->codecpar, settings)) {
  demuxer_.seek(stream, start_seconds);
}

int Decoder::x264_build() const {
  std::int64_t build = -1;
  (void)av_opt_get_int(codec_.get(), "x264_build", AV_OPT_SEARCH_CHILDREN, &build);
  return static_cast<int>(build);
}

bool Decoder::next(AVFrame& frame) {
  for (;;) {
    const int result = avcodec_receive_frame(codec_.get(), &frame);
    if (result >= 0) {
      frame.pts = frame.best_effort_timestamp;
      return true;
    }
    if (result == AVERROR_EOF || (draining_ && result != AVERROR_INVALIDDATA)) return false;
    if (draining_) continue;
    draining_ = !demuxer_.read(stream_, *packet_);
    (void)avcodec_send_packet(codec_.get(), draining_ ? nullptr : packet_.get());
  }
}

}  // namespace sandreel
