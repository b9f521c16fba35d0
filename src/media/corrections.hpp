#pragma once

#include <string>

#include "libav/cropping.hpp"
#include "libav/handles.hpp"
#include "libav/media_file.hpp"
#include "media/colour_profile.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// The pixels that the filters give: the bytes blue, green, red and one that is not used.
constexpr const char* kRawFormat = "bgr0";

/// What must be done to a stream's pictures to make them upright, opaque, progressive and of standard range.
struct Corrections {
  enum class Curve { kStandard, kPq, kHlg };

  Cropping cropping{};
  int quarter_turns = 0;  ///< Clockwise, after any mirroring; and then so many degrees more.
  double degrees = 0;
  bool mirrored = false;
  bool transparent = false;           ///< Any of its pictures may be. See RawFrame.
  const char* first_field = nullptr;  ///< Null unless it is interlaced.
  const char* matrix = "auto";
  bool linear = false;  ///< Its values are amounts of light, as in an EXR file.
  Curve curve = Curve::kStandard;
  const char* primaries = nullptr;  ///< Null unless its gamut is wide.
  ColourProfile profile;            ///< It is applied after the filters.
};

/// `first` is the stream's first picture, which has some metadata that the container lacks.
Corrections corrections_for(const MediaFile& file, const AVStream& stream, const AVFrame& first,
                            Cropping cut);

/// Filters that scale pictures of the `stored` size to `size` and correct them. Scaling comes first, so that
/// a large source costs little more than its decoding.
std::string scale_and_correct(const Corrections& corrections, Size stored, Size size);

}  // namespace sandreel
