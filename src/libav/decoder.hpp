#pragma once

#include "libav/demuxer.hpp"
#include "support/picture.hpp"

namespace sandreel {

struct DecoderSettings {
  int threads = 0;  ///< With 0, FFmpeg picks their number.

  /// Old builds of x264 wrote streams that decode only with a workaround. Only a stream's first frame names
  /// the build, so a decoder that starts later must be told.
  int x264_build = -1;

  Size drawing_size{1024, 1024};  ///< An SVG is drawn to fit it.
};

/// Decodes one stream of a file, frame by frame. Damaged packets are skipped, and the gaps that they leave go
/// to the file's DamageLog.
class Decoder {
 public:
  Decoder(const MediaFile& file, int stream, double start_seconds, DecoderSettings settings);

  /// The frame's `pts` is in microseconds from the start of the file. False at the end.
  bool next(AVFrame& frame);
  [[nodiscard]] bool starved() const { return demuxer_.starved(); }

  /// As far as a decoder with one thread has found out; negative if it has not.
  [[nodiscard]] int x264_build() const;

  [[nodiscard]] std::optional<std::int64_t> key_time() const { return demuxer_.key_time(); }

  /// While this is on, frames that no other depends on are left out.
  void hurry(bool on) { codec_->skip_frame = on ? AVDISCARD_NONREF : AVDISCARD_DEFAULT; }

  /// Whether, so far, every packet has decoded and each frame has followed the last without a gap.
  [[nodiscard]] bool flawless() const { return flawless_; }

 private:
  void note_frame(const AVFrame& frame);

  std::shared_ptr<DamageLog> damage_;
  Demuxer demuxer_;
  AvCodec codec_;
  AvPacket packet_ = new_packet();
  bool draining_ = false;
  std::optional<std::int64_t> expected_;  ///< The next frame's time.
  bool failed_ = false;                   ///< Whether the next gap is due to damage.
  std::int64_t failed_at_ = 0;
  bool flawless_ = true;
};

}  // namespace sandreel
