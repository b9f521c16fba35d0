#include "libav/alpha_track.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}

#include <string_view>
#include <utility>

namespace sandreel {

int find_alpha_stream(const AVFormatContext& format, int picture_stream) {
  const AVDictionaryEntry* brands = av_dict_get(format.metadata, "compatible_brands", nullptr, 0);
  const int next = picture_stream + 1;
  if (brands == nullptr || std::string_view(brands->value).find("avis") == std::string_view::npos ||
      std::cmp_greater_equal(next, format.nb_streams))
    return -1;
  const AVCodecParameters& coded = *format.streams[next]->codecpar;
  if (coded.codec_type != AVMEDIA_TYPE_VIDEO) return -1;
  const AVPixFmtDescriptor* pixels = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(coded.format));
  return pixels != nullptr && pixels->nb_components == 1 ? next : -1;
}

AlphaTrack::AlphaTrack(const MediaFile& file, int stream, double start_seconds)
    : decoder_(file, stream, start_seconds, {.threads = 1}) {}

void AlphaTrack::add_to(AVFrame& picture) {
  for (const AvFrame next = new_frame(); alpha_->pts < picture.pts && decoder_.next(*next);) {
    next->color_range = AVCOL_RANGE_JPEG;  // as AVIF demands, whatever the stream says
    to_bytes_.apply(*next, *alpha_);
  }
  if (alpha_->width != picture.width || alpha_->height != picture.height) return;
  with_alpha_.apply(picture, picture);
  av_check(av_frame_make_writable(&picture), "cannot copy a picture");
  av_image_copy_plane(picture.data[3], picture.linesize[3], alpha_->data[0], alpha_->linesize[0],
                      picture.width, picture.height);
}

}  // namespace sandreel
