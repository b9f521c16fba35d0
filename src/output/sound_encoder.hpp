#pragma once

#include <span>
#include <vector>

#include "libav/sound_reader.hpp"
#include "output/muxer.hpp"

namespace sandreel {

constexpr int kSoundBitRate = 192000;

/// Encodes samples into a file's sound stream: Opus for WebM, and AAC otherwise.
class SoundEncoder {
 public:
  SoundEncoder(Muxer& muxer, int bit_rate);

  void write(std::span<const Sample> samples);
  void finish();

  /// How many samples it has been given.
  [[nodiscard]] std::int64_t position() const { return encoded_ + std::ssize(waiting_); }

 private:
  void encode(std::span<const Sample> samples);

  Muxer& muxer_;
  AvCodec encoder_;
  std::vector<Sample> waiting_;
  std::int64_t encoded_ = 0;
  int stream_ = 0;
};

}  // namespace sandreel
