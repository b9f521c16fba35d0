#pragma once

#include "libav/demuxer.hpp"

namespace sandreel {

struct DecoderSettings {
  int threads = 0;  ///< With 0, FFmpeg picks their number.

  /// Old builds of x264 wrote streams that decode only with a workaround. Only a stream's first frame names
  /// the build, so a decoder that starts later must be told.
  int x264_build = -1;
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
