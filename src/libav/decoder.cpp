#include "libav/decoder.hpp"

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "support/error.hpp"

namespace sandreel {

namespace {

// Microseconds.
constexpr std::int64_t kMinSoundGap = 15000;
constexpr std::int64_t kMinPictureGap = 100000;

/// Of the decoders for VP8 and VP9, only libvpx's keep alpha.
const AVCodec* decoder_for(const AVCodecParameters& parameters) {
  const bool alpha = format_has(parameters.format, AV_PIX_FMT_FLAG_ALPHA);
  if (alpha && parameters.codec_id == AV_CODEC_ID_VP8) return avcodec_find_decoder_by_name("libvpx");
  if (alpha && parameters.codec_id == AV_CODEC_ID_VP9) return avcodec_find_decoder_by_name("libvpx-vp9");
  return avcodec_find_decoder(parameters.codec_id);
}

AvCodec open_decoder(const std::string& name, const AVCodecParameters& parameters, DecoderSettings settings,
                     bool promptly) {
  const char* codec_name = avcodec_get_name(parameters.codec_id);
  const AVCodec* decoder = decoder_for(parameters);
  if (decoder == nullptr)
    throw file_error(name, fmt::format("its {} is not supported by this FFmpeg", codec_name));
  AvCodec codec(avcodec_alloc_context3(decoder));
  if (!codec) throw std::bad_alloc();
  av_check(avcodec_parameters_to_context(codec.get(), &parameters), name);
  codec->pkt_timebase = kMicroseconds;
  codec->thread_count = settings.threads;
  if (promptly)
    codec->thread_type = FF_THREAD_SLICE;  // each thread on a frame of its own would hold one back
  (void)av_opt_set_int(codec.get(), "x264_build", settings.x264_build, AV_OPT_SEARCH_CHILDREN);
  if (parameters.codec_id == AV_CODEC_ID_SVG) {
    (void)av_opt_set_int(codec->priv_data, "width", settings.drawing_size.width, 0);
    (void)av_opt_set_int(codec->priv_data, "height", settings.drawing_size.height, 0);
  }
  codec->max_pixels = kMaxPixels;
  av_check(avcodec_open2(codec.get(), decoder, nullptr),
           fmt::format("{}: cannot decode its {}", name, codec_name));
  return codec;
}

}  // namespace

Decoder::Decoder(const MediaFile& file, int stream, double start_seconds, DecoderSettings settings)
    : damage_(file.damage),
      demuxer_(file, stream, start_seconds),
      codec_(open_decoder(file.name(), demuxer_.parameters(), settings, file.feed != nullptr)) {}

int Decoder::x264_build() const {
  std::int64_t build = -1;
  (void)av_opt_get_int(codec_.get(), "x264_build", AV_OPT_SEARCH_CHILDREN, &build);
  return static_cast<int>(build);
}

void Decoder::note_frame(const AVFrame& frame) {
  if (frame.pts == AV_NOPTS_VALUE) return;
  const bool sound = frame.nb_samples > 0;
  const std::int64_t expected = expected_.value_or(frame.pts);
  const bool gap = frame.pts > expected + (sound ? kMinSoundGap : kMinPictureGap);
  if (gap && failed_)
    damage_->add(static_cast<double>(expected) * 1e-6, static_cast<double>(frame.pts) * 1e-6);
  flawless_ = flawless_ && !gap;
  // Pictures from before the damage may still be waiting for their turn.
  failed_ = failed_ && !sound && !gap && frame.pts < failed_at_;
  expected_ = frame.pts +
              (sound ? av_rescale(frame.nb_samples, AV_TIME_BASE, frame.sample_rate) : duration_of(frame));
}

bool Decoder::next(AVFrame& frame) {
  const auto note_result = [this](int result) {
    if (result == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (result >= 0 || result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    failed_ = true;
    failed_at_ = std::max(failed_at_, time_of(*packet_));
    flawless_ = false;
  };
  for (;;) {
    const int result = avcodec_receive_frame(codec_.get(), &frame);
    if (result >= 0) {
      frame.pts = frame.best_effort_timestamp;
      // At the start of MPEG-TS that cannot be read twice, only some of the sound has times.
      if (frame.pts == AV_NOPTS_VALUE && frame.nb_samples > 0) frame.pts = expected_.value_or(frame.pts);
      note_frame(frame);
      return true;
    }
    note_result(result);
    if (result == AVERROR_EOF || (draining_ && result != AVERROR_INVALIDDATA)) return false;
    if (draining_) continue;
    const bool read = demuxer_.read(*packet_);
    if (demuxer_.starved()) return false;
    draining_ = !read;
    note_result(avcodec_send_packet(codec_.get(), draining_ ? nullptr : packet_.get()));
  }
}

}  // namespace sandreel
