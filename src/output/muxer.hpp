#pragma once

#include <string>

#include "libav/handles.hpp"
#include "output/output_file.hpp"

namespace sandreel {

/// A media file that is being written. Its extension picks the container.
class Muxer {
 public:
  /// Throws UsageError for an unknown extension, and Error if the place cannot be written.
  explicit Muxer(const std::string& path);

  /// Opens an encoder that has been filled in, and adds its stream.
  int add_stream(AVCodecContext& encoder);

  /// Adds a stream of packets that are copied from another file.
  int add_stream(const AVCodecParameters& parameters);

  void begin();
  void write(int stream, AVPacket& packet, AVRational time_base);

  /// Encodes a frame, or flushes the encoder if it is null.
  void encode(int stream, AVCodecContext& encoder, const AVFrame* frame);

  void finish(Ending ending);
  [[nodiscard]] const std::string& path() const { return file_.name(); }

 private:
  static void close(AVFormatContext* format);
  AVStream& new_stream();

  std::string failure_;
  const char* container_;
  OutputFile file_;
  Owned<AVFormatContext, close> format_;
  AvPacket packet_ = new_packet();
};

/// Throws Error if this FFmpeg has no encoder for the codec.
AvCodec new_encoder(AVCodecID codec);

}  // namespace sandreel
