#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "libav/alpha_track.hpp"
#include "libav/decoder.hpp"
#include "libav/filter_graph.hpp"
#include "media/colour_profile.hpp"
#include "media/video.hpp"
#include "source/source.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// A frame as the filters give it: rows of pixels in kRawFormat.
struct RawFrame {
  double time;
  const std::uint8_t* bytes;
  std::ptrdiff_t stride;
  Size size;       ///< With even sides.
  bool has_alpha;  ///< Under the picture lie as many rows again, with its opacity as grey.
};

/// All the pixels that the filters give for a picture of that size.
constexpr Size raw_size(Size size, bool has_alpha) { return {size.width, size.height * (has_alpha ? 2 : 1)}; }

/// It has a shape if much of it is transparent.
Frame make_frame(const RawFrame& raw);

/// Decodes, scales and corrects the frames of a video, in order of time. Every frame of every source comes
/// from here, whether it is rendered or played. Any call may throw Error.
class FrameReader {
 public:
  enum class Seek {
    kExact,    ///< The first frame is the one that is shown at `start`, unless the picture begins later.
    kKeyFrame  ///< It is the key frame before that.
  };

  FrameReader(const Video& video, Size size, double start, Seek seek = Seek::kExact);

  /// Nothing after the last.
  std::optional<Frame> next();

  /// The same, with pixels that last until the next call.
  std::optional<RawFrame> next_raw();

  /// Passes over the frames before `time`, but over no more than `most`.
  void skip(double time, int most);

  /// See Decoder.
  void hurry(bool on) { decoder_->hurry(on); }
  [[nodiscard]] std::optional<std::int64_t> key_time() const { return decoder_->key_time(); }

  /// When the latest frame stops being shown, in seconds.
  [[nodiscard]] double end_time() const { return end_time_; }

 private:
  struct Decoded {
    AvFrame frame;
    double time;
  };

  /// Adds a frame to those ahead. False at the end.
  bool decode();

  std::unique_ptr<Decoder> decoder_;
  std::unique_ptr<AlphaTrack> alpha_;  ///< Null for most.
  FilterGraph filters_;
  AvFrame filtered_ = new_frame();
  std::deque<Decoded> ahead_;
  Size size_;
  bool has_alpha_;
  ColourProfile profile_;
  bool still_;
  double interval_;
  std::optional<double> decoded_time_;  ///< Of the latest frame from the decoder.
  double end_time_ = 0;
};

}  // namespace sandreel
