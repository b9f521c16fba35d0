#pragma once

#include <memory>
#include <optional>

#include "libav/sound_reader.hpp"
#include "output/muxer.hpp"

namespace sandreel {

/// Sound on its way into an output file.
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

/// The source's sound from the time `start`. It is copied if every player of the format takes it as it is
/// and it keeps within `most_bit_rate`, and converted otherwise.
std::unique_ptr<SoundTrack> original_sound(Muxer& muxer, const SoundSource& source, double start,
                                           std::optional<int> most_bit_rate);

}  // namespace sandreel
