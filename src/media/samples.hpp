#pragma once

#include <vector>

#include "media/video.hpp"

namespace sandreel {

/// Up to `count` frames from all through the video. They are key frames where that saves much decoding, and
/// always the same ones. Damage only makes them fewer.
std::vector<Frame> sample_frames(const Video& video, int count);

}  // namespace sandreel
