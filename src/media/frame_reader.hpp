#pragma once

#include <optional>

#include "libav/decoder.hpp"
#include "libav/filter_graph.hpp"
#include "media/video.hpp"
#include "source/source.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Decodes every frame of a video, as fast as it can, for rendering.
class FrameReader {
 public:
  /// The first frames may lie before `start`.
  FrameReader(const Video& video, Size size, double start);

  /// Frames come in order of time. There is none after the last.
  std::optional<Frame> next();

  /// When the latest frame stops being shown, in seconds.
  [[nodiscard]] double end_time() const { return end_time_; }

 private:
  Decoder decoder_;
  FilterGraph filters_;
  AvFrame frame_ = new_frame();
  double interval_;
  std::optional<double> latest_time_;
  double end_time_ = 0;
};

}  // namespace sandreel
