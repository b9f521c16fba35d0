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

/// One instant of stereo sound.
struct Sample {
  float left = 0;
  float right = 0;
};

constexpr int kSampleRate = 48000;

/// Decodes any sound to kSampleRate. Gaps in it, and samples that are out of range, become silence.
class SoundReader {
 public:
  /// The first sample is that of the time `start`. Another `speed` keeps the pitch. The `channels` are in
  /// FFmpeg's usual order for their number.
  SoundReader(const SoundSource& source, double start, double speed = 1, int channels = 2);

  /// The next levels, with the channels interleaved, until the next call. Empty at the end.
  std::span<const float> next();

  /// For stereo: appends the next samples, and returns false if there are no more.
  bool read(std::vector<Sample>& samples);

  /// Whether more may come after all. See Demuxer.
  [[nodiscard]] bool starved() const { return decoder_.starved(); }

 private:
  /// Returns false after the end.
  bool feed();

  Decoder decoder_;
  FilterGraph filters_;
  AvFrame frame_ = new_frame();
  int channels_;
  double speed_;
  std::int64_t start_;       ///< Microseconds, like the next.
  std::int64_t origin_ = 0;  ///< From which the filters count.
  std::int64_t samples_ = 0;
  bool ended_ = false;
};

}  // namespace sandreel
