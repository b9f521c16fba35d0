#include "media/corrections.hpp"

extern "C" {
#include <libavutil/display.h>
#include <libavutil/pixdesc.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "media/raw_picture.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

void read_orientation(const std::int32_t* stored, Corrections& corrections) {
  std::array<std::int32_t, 9> matrix{};
  std::copy_n(stored, matrix.size(), matrix.begin());
  corrections.mirrored = std::int64_t{matrix[0]} * matrix[4] < std::int64_t{matrix[1]} * matrix[3];
  if (corrections.mirrored) {
    matrix[0] = -matrix[0];
    matrix[1] = -matrix[1];
  }
  const double degrees = -av_display_rotation_get(matrix.data());
  if (!std::isfinite(degrees)) return;
  corrections.quarter_turns = (round_to_int(degrees / 90) + 4) % 4;
  corrections.degrees = degrees - 90 * std::round(degrees / 90);
}

/// From a code value to the one of standard range, with diffuse white (203 cd/m²) at the top.
std::string curve_filter(Corrections::Curve curve) {
  const char* light = curve == Corrections::Curve::kPq
                          ? "10000/203*pow(max(pow(val/255,1/78.84375)-0.8359375,0)/"
                            "(18.8515625-18.6875*pow(val/255,1/78.84375)),1/0.1593017578)"
                          : "pow(if(lt(val,127.5),pow(val/255,2)/3,(exp((val/255-0.55991073)/"
                            "0.17883277)+0.28466892)/12)/0.265,1.2)";
  return fmt::format(",lutrgb=r='{0}':g='{0}':b='{0}'", fmt::format("255*pow(min({},1),1/2.4)", light));
}

}  // namespace

Corrections corrections_for(const AVStream& stream, const AVFrame& first) {
  Corrections corrections;
  const std::int32_t* matrix = display_matrix_of(stream);
  const AVFrameSideData* exif = av_frame_get_side_data(&first, AV_FRAME_DATA_DISPLAYMATRIX);
  if (matrix == nullptr && exif != nullptr) matrix = reinterpret_cast<const std::int32_t*>(exif->data);
  if (matrix != nullptr) read_orientation(matrix, corrections);

  const AVPixFmtDescriptor* pixels = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(first.format));
  corrections.transparent = pixels != nullptr && (pixels->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  corrections.first_field = first_field_of(first);
  // libmpv would guess this, and FFmpeg would not.
  if (first.colorspace == AVCOL_SPC_UNSPECIFIED) corrections.matrix = first.height > 576 ? "bt709" : "bt601";
  if (first.color_trc == AVCOL_TRC_SMPTE2084) corrections.curve = Corrections::Curve::kPq;
  if (first.color_trc == AVCOL_TRC_ARIB_STD_B67) corrections.curve = Corrections::Curve::kHlg;
  return corrections;
}

std::string scale_and_correct(const Corrections& corrections, Size stored, Size size) {
  if (corrections.quarter_turns % 2 == 1) std::swap(size.width, size.height);
  std::string filters;
  if (corrections.first_field != nullptr) filters += fmt::format("field={},", corrections.first_field);
  // Averaging all the pixels of a large picture costs as much as decoding it; four for each will do.
  if (stored.height >= 3 * size.height && stored.width >= 3 * size.width)
    filters += fmt::format("scale={}:{}:flags=neighbor,", 2 * size.width, 2 * size.height);
  filters +=
      fmt::format("scale={}:{}:flags=area:in_color_matrix={},", size.width, size.height, corrections.matrix);
  if (corrections.transparent) filters += "format=gbrap,premultiply=inplace=1,";
  filters += fmt::format("format={}", kRawFormat);
  if (corrections.curve != Corrections::Curve::kStandard) filters += curve_filter(corrections.curve);
  if (corrections.mirrored) filters += ",hflip";
  constexpr std::array kTurns{"", ",transpose=clock", ",hflip,vflip", ",transpose=cclock"};
  filters += kTurns.at(corrections.quarter_turns);
  if (std::abs(corrections.degrees) > 0.5)
    filters += fmt::format(",rotate={:.3f}*PI/180", corrections.degrees);
  return filters + fmt::format(",format={},setsar=1", kRawFormat);
}

}  // namespace sandreel
