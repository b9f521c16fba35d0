#pragma once

#include <atomic>
#include <future>
#include <memory>

#include "libav/sound_reader.hpp"
#include "source/sound.hpp"

namespace sandreel {

/// Reads all of the sound. Throws Error.
Waveform read_waveform(const SoundSource& source);

/// Does so in the background.
class WaveformFinder {
 public:
  explicit WaveformFinder(SoundSource source);
  WaveformFinder(const WaveformFinder&) = delete;
  WaveformFinder& operator=(const WaveformFinder&) = delete;
  ~WaveformFinder() { closing_ = true; }

  /// Null until it is found, and for good if the sound cannot be read.
  [[nodiscard]] std::shared_ptr<const Waveform> found() const;

 private:
  std::atomic<bool> closing_ = false;
  std::shared_future<std::shared_ptr<const Waveform>> finding_;
};

}  // namespace sandreel
