#include "film/picture_converter.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
}
#include <fmt/format.h>

#include <algorithm>

namespace sandreel {

PictureConverter::PictureConverter(Size size, const std::string& filters, bool transparent)
    : format_(transparent ? AV_PIX_FMT_RGB32 : AV_PIX_FMT_0RGB32),
      filters_(fmt::format("scale={0}:{1}:force_original_aspect_ratio=decrease:flags=bilinear,format={3},"
                           "pad={0}:{1}:-1:-1,setsar=1,{2}",
                           size.width, size.height, filters, av_get_pix_fmt_name(format_))) {}

AVFrame* PictureConverter::convert(const ColourPicture& picture) {
  AvFrame frame = new_frame();
  frame->width = picture.size.width;
  frame->height = picture.size.height;
  frame->format = format_;
  frame->pts = 1000 * count_++;
  av_check(av_frame_get_buffer(frame.get(), 0), "cannot make a frame to encode");
  for (int y = 0; y < frame->height; ++y) {
    auto* row = reinterpret_cast<std::uint32_t*>(frame->data[0] + std::ptrdiff_t{y} * frame->linesize[0]);
    std::copy_n(picture.row(y), frame->width, row);
  }
  filters_.push(frame.get());
  if (!filters_.pull(*frame)) return nullptr;
  converted_ = std::move(frame);
  converted_->pict_type = AV_PICTURE_TYPE_NONE;
  return converted_.get();
}

}  // namespace sandreel
