#include "output/video_writer.hpp"

extern "C" {
#include <libavutil/opt.h>
}

#include <array>

#include "support/error.hpp"

namespace sandreel {
namespace {
constexpr std::string_view kFailure = "cannot make a frame to encode";
}

VideoWriter::VideoWriter(const std::string& path, Size size, AVRational rate,
                         const std::optional<SoundSource>& sound)
    : muxer_(path),
      converter_(sws_getContext(size.width, size.height, AV_PIX_FMT_RGB32, size.width, size.height,
                                AV_PIX_FMT_YUV420P, SWS_BILINEAR, nullptr, nullptr, nullptr)) {
  if (!converter_) throw Error(std::string(kFailure));
  const int* bt709 = sws_getCoefficients(SWS_CS_ITU709);
  constexpr int kUnchanged = 1 << 16;
  sws_setColorspaceDetails(converter_.get(), bt709, 1, bt709, 0, 0, kUnchanged, kUnchanged);

  encoder_->width = frame_->width = size.width;
  encoder_->height = frame_->height = size.height;
  frame_->format = encoder_->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder_->sample_aspect_ratio = {1, 1};
  encoder_->framerate = rate;
  encoder_->time_base = av_inv_q(rate);
  encoder_->colorspace = AVCOL_SPC_BT709;
  encoder_->color_primaries = AVCOL_PRI_BT709;
  encoder_->color_trc = AVCOL_TRC_BT709;
  encoder_->color_range = AVCOL_RANGE_MPEG;
  encoder_->thread_count = 0;
  (void)av_opt_set(encoder_->priv_data, "preset", "veryfast", 0);  // options of libx264
  (void)av_opt_set(encoder_->priv_data, "crf", "21", 0);
  stream_ = muxer_.add_stream(*encoder_);
  av_check(av_frame_get_buffer(frame_.get(), 0), kFailure);
  frame_->pts = 0;

  if (sound) sound_ = add_sound_track(muxer_, *sound);
  muxer_.begin();
}

void VideoWriter::write(const ColourPicture& picture) {
  av_check(av_frame_make_writable(frame_.get()), kFailure);
  const std::array<const std::uint8_t*, 4> planes{
      reinterpret_cast<const std::uint8_t*>(picture.pixels.data())};
  const std::array<int, 4> strides{4 * picture.size.width};
  sws_scale(converter_.get(), planes.data(), strides.data(), 0, picture.size.height, frame_->data,
            frame_->linesize);
  muxer_.encode(stream_, *encoder_, frame_.get());
  ++frame_->pts;
  if (sound_) sound_->write_until(static_cast<double>(frame_->pts) * av_q2d(encoder_->time_base));
}

void VideoWriter::finish(Ending ending) {
  muxer_.encode(stream_, *encoder_, nullptr);
  if (sound_) sound_->finish();
  muxer_.finish(ending);
}

}  // namespace sandreel
