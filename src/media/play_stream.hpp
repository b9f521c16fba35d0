#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>

#include "libav/byte_sink.hpp"
#include "media/frame_reader.hpp"

namespace sandreel {

/// Seconds that are added to a PlayStream's times, as the container takes no negative ones. Pictures that are
/// only there for later ones to be decoded from get half of it.
constexpr int kStreamBias = 10000;

/// How a PlayStream carries the picture.
enum class Carriage {
  kCoded,    ///< As the file has it, for libmpv to decode.
  kDecoded,  ///< As RawPictures.
};

/// The codecs of ordinary video are left to libmpv. Rarer ones need more than their packets to be decoded.
Carriage carriage_for(const Video& video);

/// What libmpv is given to play: a video from one moment on, as a NUT stream with one picture track and one
/// of sound without gaps. So playing picks tracks, seeks and tells the time by the same code as rendering.
class PlayStream {
 public:
  /// Both times are in the video. It and `read` throw Error.
  PlayStream(const Video& video, Size size, Carriage carriage, double picture_start, double sound_start);

  /// Returns the number of bytes, which is 0 at the end.
  std::size_t read(std::span<char> into);

  /// The time of the key frame that decoding starts at, if that is libmpv's work.
  [[nodiscard]] std::optional<double> key_time() const;

  /// When the last picture stops being shown; nothing until the file has been read to there.
  [[nodiscard]] std::optional<double> picture_end() const;

 private:
  void add_picture_stream(const Video& video, Size size);
  void add_sound_stream();
  [[nodiscard]] double sound_time() const;

  bool next_decoded();
  void write_picture();
  bool write_sound();
  void write(int stream, std::int64_t time);

  std::string name_;
  std::string bytes_;  ///< Written, and not yet read from `sent_` on.
  std::size_t sent_ = 0;
  ByteSink sink_;
  AvMuxer muxer_;
  AvPacket packet_ = new_packet();
  std::int64_t written_ = 0;

  std::optional<Demuxer> coded_;  ///< One of these two.
  std::optional<FrameReader> decoded_;
  double interval_;
  std::deque<double> picture_times_;  ///< Of the last few.
  double picture_end_ = 0;
  bool pictures_done_ = false;

  std::optional<SoundReader> sound_;
  int channels_;  ///< 0 if there is no sound.
  double sound_start_;
  std::int64_t samples_ = 0;
};

}  // namespace sandreel
