#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "libav/sound_reader.hpp"
#include "platform/speaker.hpp"
#include "source/transport.hpp"

namespace sandreel {

/// Plays a stream's sound by the picture's clock. Sound that keeps coming after its time, as that of a live
/// stream does, is played late by just as much; what is later still is dropped.
class StreamSound {
 public:
  /// The source must not wait.
  explicit StreamSound(SoundSource source) : source_(std::move(source)) {}

  [[nodiscard]] bool has_device() const { return static_cast<bool>(speaker_); }

  /// Call it every few milliseconds.
  void follow(const Transport& transport);

 private:
  /// Returns how many of them there are, up to `count`.
  std::size_t decode(std::size_t count);
  void consume(std::size_t count);

  SoundSource source_;
  Speaker speaker_{kSampleRate};
  std::optional<SoundReader> reader_;
  std::vector<Sample> samples_;
  double time_ = 0;  ///< Of the first of them.
  double lag_ = 0;   ///< Seconds.
  bool ran_dry_ = false;
};

}  // namespace sandreel
