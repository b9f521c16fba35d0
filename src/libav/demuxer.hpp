#pragma once

#include <map>

#include "libav/handles.hpp"
#include "platform/byte_source.hpp"

namespace sandreel {

/// The most pixels that a picture may have. 8K has 33 million.
constexpr std::int64_t kMaxPixels = 150000000;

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

 private:
  /// The decoding time of a stream's latest packet, and that expected of its next.
  struct StreamClock {
    std::int64_t latest;
    std::int64_t expected;
  };

  static void free_io(AVIOContext* io);
  void read_stream_info();
  void close_gap(const AVPacket& packet);

  ByteCursor cursor_;
  Owned<AVIOContext, free_io> io_;
  Owned<AVFormatContext, avformat_close_input> format_;
  std::map<int, StreamClock> clocks_;
  std::int64_t shift_ = 0;
};

}  // namespace sandreel
