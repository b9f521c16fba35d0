#pragma once

#include <array>
#include <string_view>

#include "libav/handles.hpp"

namespace sandreel {

/// The pixels that a container says to cut from a stream's pictures: top, bottom, left and right.
using Cropping = std::array<int, 4>;

/// FFmpeg reports it from version 7.1 on. For older ones it is found in `header`, the bytes of a Matroska or
/// MP4 file that FFmpeg has read to open it, and the stream's pixel shape is put right to go with it.
Cropping read_cropping(const AVFormatContext& format, AVStream& stream, std::string_view header);

}  // namespace sandreel
