#pragma once

#include <memory>

#include "libav/byte_source.hpp"
#include "output/muxer.hpp"

namespace sandreel {

/// The original sound, on its way into an output file.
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

struct SoundSource {
  ByteSource bytes;
  int stream;
  double start;  ///< The time in the source at which the output begins.
};

/// Copies the sound if every player takes it as it is, and converts it to AAC otherwise.
std::unique_ptr<SoundTrack> add_sound_track(Muxer& muxer, const SoundSource& source);

}  // namespace sandreel
