#pragma once

#include <limits>
#include <vector>

#include "media/video.hpp"

namespace sandreel {

/// Up to `count` frames from all through the video. They are key frames where that saves much decoding, and
/// always the same ones. Damage only makes them fewer, and so does a download that takes over `patience`
/// seconds.
std::vector<Frame> sample_frames(const Video& video, int count,
                                 double patience = std::numeric_limits<double>::infinity());

}  // namespace sandreel
