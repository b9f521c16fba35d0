#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>

#include "libav/byte_sink.hpp"
#include "libav/sound_reader.hpp"
#include "media/frame_reader.hpp"
#include "source/transport.hpp"

namespace sandreel {

/// How long before its sound a frame is handed over, in media seconds. It covers the longest
/// lookahead, and the steps that are done ahead of the clock.
constexpr double kFrameLead = 0.65;

/// libmpv's render API gives a frame no time, so each carries this in an extra first row, a byte to a pixel.
struct Stamp {
  double time;
  std::int64_t stream;  ///< The number of its PlayStream. A blank frame, as of a redraw, has 0.
};

Stamp read_stamp(const std::uint8_t* row);

/// Of the pictures in a PlayStream, whose frames are of `size`.
Size stamped_size(const Video& video, Size size);

/// What libmpv is given to play: a NUT stream of a FrameReader's frames, each kFrameLead early, and of a
/// SoundReader's sound. So playing picks tracks, seeks and tells the time by the same code as rendering.
class PlayStream {
 public:
  /// It and `read` throw Error.
  PlayStream(const Video& video, Size size, double start, double sound_delay, std::int64_t number);

  /// Returns the number of bytes, which is 0 at the end.
  std::size_t read(std::span<char> into, const Transport& now);

  /// When the last picture stops being shown; nothing until the video has been read to there.
  [[nodiscard]] std::optional<double> picture_end() const {
    return pictures_done_ ? std::optional(frames_.end_time()) : std::nullopt;
  }

 private:
  void add_streams(const Video& video);
  [[nodiscard]] double sound_time() const { return start_ + static_cast<double>(samples_) / kSampleRate; }
  void write_picture();
  void write_picture_at(double time);
  void write_blank();
  bool write_sound();
  void write(int stream, double time);

  std::string name_;
  std::int64_t number_;
  double start_;
  bool has_duration_;
  bool still_;
  bool ends_with_picture_;  ///< However long the sound is.
  Size stamped_size_;
  std::string bytes_;  ///< Written, and not yet read from `sent_` on.
  std::size_t sent_ = 0;
  ByteSink sink_;
  AvMuxer muxer_;
  AvPacket packet_ = new_packet();

  FrameReader frames_;
  std::deque<double> picture_times_;  ///< Of the last few, in this stream.
  bool pictures_done_ = false;

  std::optional<SoundReader> sound_;
  int channels_;
  std::int64_t samples_ = 0;
};

}  // namespace sandreel
