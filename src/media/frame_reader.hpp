#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include "libav/decoder.hpp"
#include "libav/filter_graph.hpp"
#include "media/raw_picture.hpp"
#include "media/video.hpp"

namespace sandreel {

/// Decodes every frame of a video, as fast as it can.
class FrameReader {
 public:
  /// The first frame is the one that is shown at `start`, unless the picture begins later.
  FrameReader(const Video& video, Size size, double start);

  /// Frames come in order of time. There is none after the last.
  std::optional<Frame> next();

  /// The same, as a time and a picture that lasts until the next call.
  std::optional<std::pair<double, RawPicture>> next_raw();

  /// When the latest frame stops being shown, in seconds.
  [[nodiscard]] double end_time() const { return end_time_; }

 private:
  struct Decoded {
    AvFrame frame;
    double time;
  };

  std::optional<Decoded> decode();
  void skip_to(double start);

  std::unique_ptr<Decoder> decoder_;
  FilterGraph filters_;
  AvFrame filtered_ = new_frame();
  std::deque<Decoded> ahead_;
  Size size_;
  bool has_shape_;
  bool still_;
  double interval_;
  std::optional<double> decoded_time_;  ///< Of the latest frame from the decoder.
  double end_time_ = 0;
};

}  // namespace sandreel
