#pragma once

#include <string>

#include "libav/filter_graph.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Turns pictures into frames for an encoder, and fits those of another size into `size`.
class PictureConverter {
 public:
  /// `filters` follow the fitting, and end in the encoder's pixel format.
  PictureConverter(Size size, const std::string& filters, bool transparent);

  /// Null if the filters give nothing for this picture. The frame lasts until the next call that gives one.
  AVFrame* convert(const ColourPicture& picture);

  [[nodiscard]] AVFrame& last() const { return *converted_; }

 private:
  AVPixelFormat format_;
  FilterGraph filters_;
  AvFrame converted_ = new_frame();
  std::int64_t count_ = 0;
};

}  // namespace sandreel
