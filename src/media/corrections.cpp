#include "media/corrections.hpp"

extern "C" {
#include <libavutil/display.h>
#include <libavutil/pixdesc.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <tuple>
#include <utility>

#include "libav/demuxer.hpp"
#include "libav/heif.hpp"
#include "media/exif.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

void read_display_matrix(std::string_view stored, Corrections& corrections) {
  std::array<std::int32_t, 9> matrix{};
  stored.copy(reinterpret_cast<char*>(matrix.data()), sizeof matrix);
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

/// FFmpeg turns a JPEG's EXIF orientation into a display matrix, but before version 8 no other picture's.
void read_orientation(const MediaFile& file, const AVStream& stream, const AVFrame& first,
                      Corrections& corrections) {
  std::string_view matrix = side_data_of(stream, AV_PKT_DATA_DISPLAYMATRIX);
  if (matrix.empty()) matrix = side_data_of(first, AV_FRAME_DATA_DISPLAYMATRIX);
  if (!matrix.empty()) return read_display_matrix(matrix, corrections);
  const AVCodecID codec = stream.codecpar->codec_id;
  if (codec != AV_CODEC_ID_PNG && codec != AV_CODEC_ID_WEBP && codec != AV_CODEC_ID_TIFF) return;
  const AvPacket picture = new_packet();
  if (!Demuxer(file, stream.index, 0).read(*picture)) return;
  constexpr std::array<std::pair<bool, int>, 8> kOrientations{
      {{false, 0}, {true, 0}, {false, 2}, {true, 2}, {true, 3}, {false, 1}, {true, 1}, {false, 3}}};
  std::tie(corrections.mirrored, corrections.quarter_turns) =
      kOrientations.at(exif_orientation(bytes_of(*picture)) - 1);
}

void read_colours(const MediaFile& file, const AVStream& stream, const AVFrame& first,
                  Corrections& corrections) {
  // Players guess this, and FFmpeg does not.
  if (first.colorspace == AVCOL_SPC_UNSPECIFIED) corrections.matrix = first.height > 576 ? "bt709" : "bt601";
  const AVColorTransferCharacteristic transfer = file.heif ? file.heif->transfer : first.color_trc;
  // FFmpeg calls every DPX picture that it writes linear.
  corrections.linear = (transfer == AVCOL_TRC_LINEAR && stream.codecpar->codec_id != AV_CODEC_ID_DPX) ||
                       (transfer == AVCOL_TRC_UNSPECIFIED && format_has(first.format, AV_PIX_FMT_FLAG_FLOAT));
  if (transfer == AVCOL_TRC_SMPTE2084) corrections.curve = Corrections::Curve::kPq;
  if (transfer == AVCOL_TRC_ARIB_STD_B67) corrections.curve = Corrections::Curve::kHlg;
  const bool hdr = corrections.curve != Corrections::Curve::kStandard;

  std::string_view icc = file.heif ? file.heif->icc_profile : side_data_of(stream, AV_PKT_DATA_ICC_PROFILE);
  if (icc.empty()) icc = side_data_of(first, AV_FRAME_DATA_ICC_PROFILE);
  if (!hdr && !corrections.linear) corrections.profile = ColourProfile(icc);
  if (corrections.profile) return;

  const AVColorPrimaries primaries = file.heif ? file.heif->primaries : first.color_primaries;
  if (primaries == AVCOL_PRI_BT2020 || (hdr && primaries == AVCOL_PRI_UNSPECIFIED))
    corrections.primaries = "bt2020";
  if (primaries == AVCOL_PRI_SMPTE431) corrections.primaries = "smpte431";
  if (primaries == AVCOL_PRI_SMPTE432) corrections.primaries = "smpte432";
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

/// By sRGB's curve, in 16 bits: the first step of 8 would be a level of 13.
std::string from_linear_light(bool transparent) {
  return fmt::format(
      "format={}{},", transparent ? "gbrap16" : "gbrp16",
      on_each_colour(
          "maxval*if(lt(val/maxval,0.0031308),12.92*val/maxval,1.055*pow(val/maxval,1/2.4)-0.055)"));
}

}  // namespace

Corrections corrections_for(const MediaFile& file, const AVStream& stream, const AVFrame& first,
                            Cropping cut) {
  Corrections corrections;
  read_orientation(file, stream, first, corrections);
  read_colours(file, stream, first, corrections);
  // Each of a folder's pictures has its own format.
  corrections.transparent = file.sequence || format_has(first.format, AV_PIX_FMT_FLAG_ALPHA) ||
                            format_has(stream.codecpar->format, AV_PIX_FMT_FLAG_ALPHA);
  corrections.first_field = first_field_of(first);
  if (std::ranges::min(cut) >= 0 && cut[0] < first.height - cut[1] && cut[2] < first.width - cut[3])
    corrections.cropping = cut;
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

  if (corrections.linear) filters += from_linear_light(corrections.transparent);
  if (corrections.transparent) filters += "format=gbrap,split[colour][alpha];[colour]premultiply=inplace=1,";
  filters += fmt::format("format={}{}{}", kRawFormat, to_standard_range(corrections), upright);
  if (!corrections.transparent) return filters;
  return fmt::format("{}[above];[alpha]alphaextract,format={}{}[below];[above][below]vstack", filters,
                     kRawFormat, upright);
}

}  // namespace sandreel
