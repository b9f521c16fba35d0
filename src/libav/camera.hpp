#pragma once

#include <string>

#include "libav/handles.hpp"

namespace sandreel {

/// Starts the camera at that path. Both throw Error.
Owned<AVFormatContext, avformat_close_input> open_camera(const std::string& path);

/// Its next picture, in microseconds from its first. False if none has come, after a short wait.
bool read_camera(AVFormatContext& camera, const std::string& path, AVPacket& packet);

}  // namespace sandreel
