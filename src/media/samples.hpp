#pragma once

#include <functional>
#include <vector>

#include "media/video.hpp"

namespace sandreel {

using FrameTest = std::function<bool(const Frame&)>;

/// Up to `count` frames from all through the video. They are key frames where that saves much decoding, and
/// always the same ones. Damage only makes them fewer, and so does a download that takes over `patience`
/// seconds. Those of a stream begin where its first blank frames end, if that is within `patience` too.
std::vector<Frame> sample_frames(
    const Video& video, int count, double patience,
    const FrameTest& is_blank = [](const Frame&) { return false; });

}  // namespace sandreel
