#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libav/decoder.hpp"
#include "libav/filter_graph.hpp"

namespace sandreel {

/// The sound of a file.
struct SoundSource {
  MediaFile file;
  int stream = 0;
};

constexpr int kSampleRate = 48000;

/// Decodes any sound to kSampleRate. Gaps in it, and samples that are out of range, become silence.
class SoundReader {
 public:
  /// The first sample is that of the time `start`. Another `speed` keeps the pitch. The `channels` are in
  /// FFmpeg's usual order for their number.
  SoundReader(const SoundSource& source, double start, double speed = 1, int channels = 2);

  /// The levels of `count` samples from number `first` on, with the channels interleaved, until the next
  /// call. There are fewer at the end, or if it is starved.
  std::span<const float> read(std::int64_t first, std::int64_t count);

  /// The first sample that can still be read. Half a second is kept before the last that was asked for.
  [[nodiscard]] std::int64_t earliest() const { return decoded_ - std::ssize(levels_) / channels_; }

  /// Whether more may come after all. See Demuxer.
  [[nodiscard]] bool starved() const { return decoder_.starved(); }

 private:
  /// Both return false if there is no more for now.
  bool feed_filters();
  bool decode();

  Decoder decoder_;
  FilterGraph filters_;
  AvFrame frame_ = new_frame();
  int channels_;
  double speed_;
  std::int64_t start_;         ///< Microseconds, like the next.
  std::int64_t origin_ = 0;    ///< From which the filters count.
  std::int64_t decoded_ = 0;   ///< Samples.
  std::vector<float> levels_;  ///< Of the last of them.
  bool ended_ = false;
};

}  // namespace sandreel
