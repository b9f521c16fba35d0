#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "film/muxer.hpp"
#include "libav/sound_reader.hpp"

namespace sandreel {

constexpr int kSoundBitRate = 192000;

/// Encodes samples into a file's sound stream: Opus for WebM, and AAC otherwise.
class SoundEncoder {
 public:
  SoundEncoder(Muxer& muxer, int bit_rate);

  /// Left and right by turns.
  void write(std::span<const float> levels);
  void finish();

  /// How many samples it has been given.
  [[nodiscard]] std::int64_t position() const { return encoded_ + std::ssize(waiting_) / 2; }

 private:
  void encode(std::span<const float> levels);

  Muxer& muxer_;
  AvCodec encoder_;
  std::vector<float> waiting_;
  std::int64_t encoded_ = 0;
  int stream_ = 0;
};

/// A sound stream of an output file.
class SoundTrack {
 public:
  SoundTrack() = default;
  SoundTrack(const SoundTrack&) = delete;
  SoundTrack& operator=(const SoundTrack&) = delete;
  virtual ~SoundTrack() = default;

  /// Writes the sound up to this many seconds into the output.
  virtual void write_until(double seconds) = 0;
  virtual void finish() {}
};

/// The source's sound for `length` seconds from `start`. It is copied if it has no gap or damage, every
/// player of the format takes it as it is and it keeps within `max_bit_rate`, and converted otherwise.
std::unique_ptr<SoundTrack> original_sound(Muxer& muxer, const SoundSource& source, double start,
                                           double length, std::optional<int> max_bit_rate);

}  // namespace sandreel
