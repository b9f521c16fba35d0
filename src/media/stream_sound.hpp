#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "libav/sound_reader.hpp"
#include "platform/speaker.hpp"
#include "source/transport.hpp"

namespace sandreel {

/// Plays a live stream's sound by the picture's clock. Sound that keeps coming after its time is played late
/// by just as much; what is later still is dropped.
class StreamSound {
 public:
  /// The source must not wait.
  explicit StreamSound(SoundSource source) : source_(std::move(source)) {}

  [[nodiscard]] bool has_device() const { return static_cast<bool>(speaker_); }

  /// From the queue to the ear, in seconds, as of the last `follow`.
  [[nodiscard]] double device_delay() const { return device_delay_; }

  /// Call it every few milliseconds while the clock runs.
  void follow(const Transport& transport);

 private:
  SoundSource source_;
  Speaker speaker_{kSampleRate};
  std::optional<SoundReader> reader_;
  double start_ = 0;           ///< Of the reader.
  std::int64_t position_ = 0;  ///< In samples.
  double lag_ = 0.08;          ///< Seconds. At first, about what a frame takes to reach the screen.
  double device_delay_ = 0;
  bool ran_dry_ = false;
};

}  // namespace sandreel
