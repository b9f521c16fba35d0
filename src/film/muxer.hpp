#pragma once

#include <optional>
#include <string>
#include <vector>

#include "film/format.hpp"
#include "libav/byte_sink.hpp"
#include "libav/handles.hpp"
#include "platform/output_file.hpp"

namespace sandreel {

struct FilmSpec;

/// A media file that is being written. At any moment, what is on the disk plays up to the last half second.
/// For that an MP4 is written in fragments, and rewritten in the plain form at the end.
class Muxer {
 public:
  /// Throws Error if the place cannot be written. Nothing is written before `begin`.
  explicit Muxer(const FilmSpec& spec);

  [[nodiscard]] FilmFormat format() const { return format_; }

  /// Opens an encoder that has been filled in, and adds its stream.
  int add_stream(AVCodecContext& encoder);

  /// Adds a stream of packets that are copied from another file.
  int add_stream(const AVCodecParameters& parameters);

  void begin();
  void write(int stream, AVPacket& packet, AVRational time_base);

  /// Encodes a frame, or flushes the encoder if it is null.
  void encode(int stream, AVCodecContext& encoder, const AVFrame* frame);

  /// Whether writing has failed, after which only `close` and `commit` may be called.
  [[nodiscard]] bool failed() const { return failed_; }

  /// Ends the file, and returns its size. After a failure, it keeps the packets that are complete, and
  /// returns 0 if there are none. It may be called again.
  std::int64_t close();

  /// Without this call, no file is left behind.
  void commit(Ending ending) { file_.commit(ending); }
  [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }

 private:
  [[nodiscard]] AvMuxer open(const OutputFile& file, const ByteSink& sink, const char* mp4_flags) const;
  void check(int result);
  void defragment(OutputFile& plain) const;

  std::string failure_;
  std::string settings_;
  FilmFormat format_;
  OutputFile file_;
  ByteSink sink_;
  AvMuxer context_;
  AvPacket packet_ = new_packet();
  std::vector<std::int64_t> first_times_;  ///< Of decoding, for each stream.
  std::int64_t header_bytes_ = 0;
  std::int64_t valid_bytes_ = 0;
  std::optional<std::int64_t> closed_bytes_;
  bool failed_ = false;
};

/// The preferred encoder, or else this FFmpeg's default for the codec. Throws Error if it has none.
AvCodec new_encoder(AVCodecID codec, const char* preferred = "");

}  // namespace sandreel
