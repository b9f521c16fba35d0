#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "libav/handles.hpp"
#include "platform/byte_source.hpp"

namespace sandreel {

/// A HEIC or AVIF photograph, decoded by libheif. FFmpeg does not join its tiles or its alpha plane to it.
struct HeifPicture {
  std::shared_ptr<ByteSource> pixels;  ///< Cropped and upright, as a PAM file of the same name.
  std::string icc_profile;
  AVColorPrimaries primaries = AVCOL_PRI_UNSPECIFIED;
  AVColorTransferCharacteristic transfer = AVCOL_TRC_UNSPECIFIED;
};

/// By a file's first bytes. An animated AVIF is none: FFmpeg reads that as it does an MP4.
bool is_heif_picture(std::string_view opening);

/// Throws Error.
HeifPicture decode_heif(const std::string& name, std::string_view bytes);

}  // namespace sandreel
