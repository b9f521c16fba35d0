#include "film/video_writer.hpp"

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

namespace sandreel {
namespace {

constexpr int kKeyFrameSeconds = 4;

bool is_prores(const FilmSpec& spec) {
  return spec.transparent && film_format(spec.path) == FilmFormat::kMov;
}

AVPixelFormat pixel_format(const FilmSpec& spec) {
  if (is_prores(spec)) return AV_PIX_FMT_YUVA444P10;
  return spec.transparent ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
}

std::string filters_for(const FilmSpec& spec) {
  if (film_format(spec.path) != FilmFormat::kGif)
    return std::string("scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd,format=") +
           av_get_pix_fmt_name(pixel_format(spec));
  // Grains are noisy enough without dither.
  if (spec.colours.empty())
    return "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=dither=none:new=1";
  // One palette, made from a first picture that holds the colours, lets a frame store only what changed.
  return "split[a][b];[a]trim=end_frame=1,palettegen[p];[b]trim=start_frame=1[c];[c][p]paletteuse=dither="
         "none";
}

ColourPicture swatch(const FilmSpec& spec) {
  ColourPicture picture(spec.size);
  const std::size_t count = picture.pixels.size();
  for (std::size_t k = 0; k < count; ++k) picture.pixels[k] = spec.colours[k * spec.colours.size() / count];
  return picture;
}

/// Returns false if this encoder lacks the option.
bool set(AVCodecContext& encoder, const char* option, const std::string& value) {
  return av_opt_set(encoder.priv_data, option, value.c_str(), 0) >= 0;
}

void set_rate(AVCodecContext& encoder, const FilmSpec& spec, int rate_factor) {
  encoder.bit_rate = 0;
  if (!spec.bit_rate && set(encoder, "crf", std::to_string(rate_factor))) return;
  const double bits_per_pixel =
      0.6 * std::exp2((spec.quality - kDefaultQuality) / 20.0);  // about what x264 takes
  const double by_quality = bits_per_pixel * static_cast<double>(spec.size.area()) * av_q2d(spec.rate);
  encoder.bit_rate = std::max(std::llround(spec.bit_rate.value_or(by_quality)), 4000LL);
}

AvCodec h264_encoder(const FilmSpec& spec) {
  AvCodec encoder = new_encoder(AV_CODEC_ID_H264, "libx264");
  set(*encoder, "profile", "high");
  set(*encoder, "preset", spec.live ? "ultrafast" : "veryfast");
  if (spec.live) {
    set(*encoder, "tune", "zerolatency");
    set(*encoder, "8x8dct", "1");  // without which it is not High
  } else {
    // Grains do not move in blocks. A short search for motion, and a fixed order of frames, keep the quality
    // in half the time.
    set(*encoder, "x264-params",
        "me=dia:subme=1:partitions=i8x8:weightp=0:bframes=1:b-adapt=0:rc-lookahead=6:scenecut=0");
  }
  set_rate(*encoder, spec, 42 - 3 * spec.quality / 10);
  return encoder;
}

AvCodec vp9_encoder(const FilmSpec& spec) {
  AvCodec encoder = new_encoder(AV_CODEC_ID_VP9, "libvpx-vp9");
  set(*encoder, "deadline", "realtime");
  set(*encoder, "cpu-used", spec.live ? "8" : "7");
  set(*encoder, "row-mt", "1");
  set(*encoder, "lag-in-frames", "0");
  set_rate(*encoder, spec, 60 - 4 * spec.quality / 10);
  return encoder;
}

AvCodec prores_encoder(const FilmSpec& spec) {
  AvCodec encoder = new_encoder(AV_CODEC_ID_PRORES, "prores_ks");
  set(*encoder, "profile", "4444");
  set(*encoder, "alpha_bits", "8");
  // A fixed quantiser is many times as quick as a search for one.
  encoder->flags |= AV_CODEC_FLAG_QSCALE;
  encoder->global_quality = FF_QP2LAMBDA * (11 - spec.quality / 10);
  return encoder;
}

AvCodec moving_encoder(const FilmSpec& spec, FilmFormat format) {
  if (is_prores(spec)) return prores_encoder(spec);
  return format == FilmFormat::kWebm ? vp9_encoder(spec) : h264_encoder(spec);
}

AvCodec encoder_for(const FilmSpec& spec, FilmFormat format) {
  AvCodec encoder;
  if (format == FilmFormat::kGif) {
    encoder = new_encoder(AV_CODEC_ID_GIF);
    encoder->pix_fmt = AV_PIX_FMT_PAL8;
  } else {
    encoder = moving_encoder(spec, format);
    encoder->pix_fmt = pixel_format(spec);
    encoder->colorspace = AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_BT709;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->gop_size = static_cast<int>(std::ceil(kKeyFrameSeconds * av_q2d(spec.rate)));
    encoder->sample_aspect_ratio = {1, 1};
  }
  encoder->width = spec.size.width;
  encoder->height = spec.size.height;
  encoder->framerate = spec.rate;
  encoder->time_base = av_inv_q(spec.rate);
  encoder->thread_count = 0;
  return encoder;
}

}  // namespace

VideoWriter::VideoWriter(const FilmSpec& spec)
    : muxer_(spec),
      converter_(spec.size, filters_for(spec), spec.transparent),
      encoder_(encoder_for(spec, muxer_.format())) {
  stream_ = muxer_.add_stream(*encoder_);
  assert(spec.size.width % 2 == 0 && spec.size.height % 2 == 0);
  if (spec.sound && carries_sound(muxer_.format())) sound_ = spec.sound(muxer_);

  if (muxer_.format() == FilmFormat::kGif && !spec.colours.empty()) converter_.convert(swatch(spec));
}

void VideoWriter::write(const ColourPicture& picture) { advance(converter_.convert(picture)); }

void VideoWriter::repeat(bool cheaply) { advance(cheaply ? nullptr : &converter_.last()); }

void VideoWriter::advance(AVFrame* frame) {
  if (frames_ == 0) muxer_.begin();  // not sooner, as the window must not wait for the reader of a pipe
  if (frame != nullptr) {
    frame->pts = frames_;
    // ProRes takes its tags from each frame.
    frame->colorspace = encoder_->colorspace;
    frame->color_primaries = encoder_->color_primaries;
    frame->color_trc = encoder_->color_trc;
    muxer_.encode(stream_, *encoder_, frame);
  }
  ++frames_;
  if (sound_) sound_->write_until(static_cast<double>(frames_) * av_q2d(encoder_->time_base));
}

std::int64_t VideoWriter::close() {
  if (frames_ == 0) return 0;
  if (!std::exchange(flushed_, true) && !muxer_.failed()) {
    muxer_.encode(stream_, *encoder_, nullptr);
    if (sound_) sound_->finish();
  }
  return muxer_.close();
}

}  // namespace sandreel
