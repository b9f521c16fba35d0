#pragma once

#include <map>

#include "libav/byte_source.hpp"
#include "libav/handles.hpp"

namespace sandreel {

/// The most pixels that a picture may have. 8K has 33 million.
constexpr std::int64_t kMostPixels = 150000000;

struct DecoderSettings {
  int threads = 0;  ///< With 0, FFmpeg picks their number.

  /// Old builds of x264 wrote streams that decode only with a workaround. Only a stream's first frame names
  /// the build, so a decoder that starts later must be told.
  int x264_build = -1;
};

/// Reads the packets of a media file. It opens nothing else, whatever the file refers to.
class Demuxer {
 public:
  /// Throws Error, naming the file and what it is instead, if it is not a media file.
  explicit Demuxer(const ByteSource& source);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;
  ~Demuxer() = default;

  [[nodiscard]] AVFormatContext& format() const { return *format_; }

  /// The timestamp, in microseconds, from which the file's time counts.
  [[nodiscard]] std::int64_t origin() const;

  /// Goes to a key frame at or before `seconds`, or stays at the start if the file cannot do that.
  /// It must come before any reading.
  void seek(int stream, double seconds);

  /// Reads the next packet of a stream, with times in microseconds from the origin. False at the end.
  bool read(int stream, AVPacket& packet);

  [[nodiscard]] AvCodec open_decoder(int stream, DecoderSettings settings) const;

 private:
  static void free_io(AVIOContext* io);
  void read_stream_info();
  void close_gap(const AVPacket& packet);

  ByteCursor cursor_;
  Owned<AVIOContext, free_io> io_;
  Owned<AVFormatContext, avformat_close_input> format_;
  std::map<int, std::int64_t> expected_times_;  ///< Of each stream's next packet.
  std::int64_t shift_ = 0;
};

/// Decodes one stream of a file, frame by frame. Damaged packets are skipped.
class Decoder {
 public:
  Decoder(const ByteSource& source, int stream, double start_seconds, DecoderSettings settings);

  /// The frame's `pts` is in microseconds from the start of the file. False at the end.
  bool next(AVFrame& frame);

  /// As far as a decoder with one thread has found out; negative if it has not.
  [[nodiscard]] int x264_build() const;

 private:
  Demuxer demuxer_;
  int stream_;
  AvCodec codec_;
  AvPacket packet_ = new_packet();
  bool draining_ = false;
};

}  // namespace sandreel
