#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "film/sound_track.hpp"
#include "platform/microphone.hpp"

namespace sandreel {

/// Which sound is playing at one moment of live play, and where in it.
struct SoundPosition {
  std::shared_ptr<const SoundSource> source;  ///< Null in a pause, and if there is no sound.
  double time = 0;                            ///< In the source.
  double speed = 1;
  float gain = 1;
  std::shared_ptr<const Microphone> microphone{};  ///< In place of the source. The time is then its own.
};

/// Makes a recording's sound from the source file or the microphone, and follows playback through pauses,
/// seeks and changes of speed.
class LiveSound final : public SoundTrack {
 public:
  explicit LiveSound(Muxer& muxer) : encoder_(muxer, kSoundBitRate) {}

  /// The reading is for the point that the track has been written up to.
  void follow(const SoundPosition& reading) { reading_ = reading; }

  void write_until(double seconds) override;
  void finish() override;

 private:
  /// A stretch of the track that is still to be written.
  struct Stretch {
    std::optional<SoundPosition> reading;
    double until;
  };

  void write_stretches(double until);
  void apply(const SoundPosition& reading);
  void write(double until);
  void trim(std::int64_t error);
  void restart(const SoundPosition& reading);
  [[nodiscard]] std::int64_t earliest() const { return reader_ ? reader_->earliest() : 0; }
  [[nodiscard]] std::vector<float> peek(std::int64_t count);

  SoundEncoder encoder_;
  std::optional<SoundPosition> reading_;
  std::deque<Stretch> stretches_;
  double lag_ = 0;  ///< Seconds by which the track is written after the pictures.
  SoundPosition followed_;
  std::optional<SoundReader> reader_;
  double reader_start_ = 0;
  std::int64_t position_ = 0;  ///< Of the next sample to write, in what the reader gives.
  std::vector<float> fading_;  ///< How the sound would have gone on before the last change.
  int drifting_count_ = 0;
  std::vector<std::int64_t> first_errors_;  ///< Of the readings since the last jump, in samples.
};

}  // namespace sandreel
