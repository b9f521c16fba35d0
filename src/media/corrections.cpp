#include "media/corrections.hpp"

extern "C" {
#include <libavutil/display.h>
#include <libavutil/pixdesc.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "libav/filter_graph.hpp"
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

std::string on_each_colour(const std::string& expression) {
  return fmt::format(",lutrgb=r='{0}':g='{0}':b='{0}'", expression);
}

/// Light from a code value, where 1 is diffuse white (203 cd/m²).
const char* light_of(Corrections::Curve curve) {
  if (curve == Corrections::Curve::kStandard) return "pow(val/255,2.4)";
  return curve == Corrections::Curve::kPq ? "10000/203*pow(max(pow(val/255,1/78.84375)-0.8359375,0)/"
                                            "(18.8515625-18.6875*pow(val/255,1/78.84375)),1/0.1593017578)"
                                          : "pow(if(lt(val,127.5),pow(val/255,2)/3,(exp((val/255-0.55991073)/"
                                            "0.17883277)+0.28466892)/12)/0.265,1.2)";
}

/// To BT.709's gamut and a gamma of 2.4. The colorspace filter takes only YUV, and the nearest gamma it has
/// is 2.2.
std::string to_standard_range(const Corrections& corrections) {
  const auto encode = [&](double gamma) {
    return on_each_colour(fmt::format("255*pow(min({},1),1/{})", light_of(corrections.curve), gamma));
  };
  if (corrections.primaries == nullptr)
    return corrections.curve == Corrections::Curve::kStandard ? "" : encode(2.4);
  return fmt::format(
      "{},scale=out_color_matrix=bt709:out_range=pc,format=yuv444p10,"
      "colorspace=ispace=bt709:irange=pc:itrc=gamma22:iprimaries={}:space=bt709:range=pc:trc=gamma22:"
      "primaries=bt709,"
      "scale=in_color_matrix=bt709:in_range=pc,format={}{}",
      encode(2.2), corrections.primaries, kRawFormat, on_each_colour("255*pow(val/255,2.2/2.4)"));
}

/// A picture may well have an alpha channel and be opaque all over, or all but its corners.
bool shows_through(const AVFrame& picture) {
  constexpr int kSide = 64;
  constexpr int kMinClear = kSide * kSide / 50;
  FilterGraph alpha(fmt::format("scale={0}:{0}:flags=area,format=rgba,alphaextract", kSide));
  const AvFrame frame = new_frame();
  av_check(av_frame_ref(frame.get(), &picture), "cannot copy a picture");
  alpha.push(frame.get());
  if (!alpha.pull(*frame)) return false;
  std::ptrdiff_t clear = 0;
  for (std::ptrdiff_t y = 0; y < kSide; ++y)
    clear += std::ranges::count_if(std::span(frame->data[0] + y * frame->linesize[0], kSide),
                                   [](std::uint8_t level) { return level < 128; });
  return clear >= kMinClear;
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
  corrections.has_shape = corrections.transparent && shows_through(first);
  corrections.first_field = first_field_of(first);
  const std::array<int, 4> cut = cropping_of(stream);
  if (std::ranges::min(cut) >= 0 && cut[0] < first.height - cut[1] && cut[2] < first.width - cut[3])
    corrections.cropping = cut;
  // Players guess this, and FFmpeg does not.
  if (first.colorspace == AVCOL_SPC_UNSPECIFIED) corrections.matrix = first.height > 576 ? "bt709" : "bt601";
  if (first.color_trc == AVCOL_TRC_SMPTE2084) corrections.curve = Corrections::Curve::kPq;
  if (first.color_trc == AVCOL_TRC_ARIB_STD_B67) corrections.curve = Corrections::Curve::kHlg;
  const bool hdr = corrections.curve != Corrections::Curve::kStandard;
  if (first.color_primaries == AVCOL_PRI_BT2020 || (hdr && first.color_primaries == AVCOL_PRI_UNSPECIFIED))
    corrections.primaries = "bt2020";
  if (first.color_primaries == AVCOL_PRI_SMPTE432) corrections.primaries = "smpte432";
  return corrections;
}

std::string scale_and_correct(const Corrections& corrections, Size stored, Size size) {
  if (corrections.quarter_turns % 2 == 1) std::swap(size.width, size.height);
  std::string filters;
  if (const auto [top, bottom, left, right] = corrections.cropping; top + bottom + left + right > 0)
    filters += fmt::format("crop=iw-{}:ih-{}:{}:{},", left + right, top + bottom, left, top);
  if (corrections.first_field != nullptr) filters += fmt::format("field={},", corrections.first_field);
  // Averaging all the pixels of a large picture costs as much as decoding it; four for each will do.
  if (stored.height >= 3 * size.height && stored.width >= 3 * size.width)
    filters += fmt::format("scale={}:{}:flags=neighbor,", 2 * size.width, 2 * size.height);
  filters +=
      fmt::format("scale={}:{}:flags=area:in_color_matrix={},", size.width, size.height, corrections.matrix);
  std::string upright = corrections.mirrored ? ",hflip" : "";
  constexpr std::array kTurns{"", ",transpose=clock", ",hflip,vflip", ",transpose=cclock"};
  upright += kTurns.at(corrections.quarter_turns);
  if (std::abs(corrections.degrees) > 0.5)
    upright += fmt::format(",rotate={:.3f}*PI/180", corrections.degrees);
  upright += fmt::format(",format={},setsar=1", kRawFormat);

  if (corrections.transparent) filters += "format=gbrap,";
  if (corrections.has_shape) filters += "split[colour][alpha];[colour]";
  if (corrections.transparent) filters += "premultiply=inplace=1,";
  filters += fmt::format("format={}{}{}", kRawFormat, to_standard_range(corrections), upright);
  if (!corrections.has_shape) return filters;
  return fmt::format("{}[above];[alpha]alphaextract,format={}{}[below];[above][below]vstack", filters,
                     kRawFormat, upright);
}

}  // namespace sandreel
