#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "film/sound_track.hpp"

namespace sandreel {

/// What is to be heard at one moment of live play.
struct Cue {
  std::shared_ptr<const SoundSource> source;  ///< Null in a pause, and if there is no sound.
  double time = 0;                            ///< In the source.
  double speed = 1;
  float gain = 1;
};

/// Makes a recording's sound from the source, by following cues: through pauses, seeks and changes of speed.
class LiveSound final : public SoundTrack {
 public:
  explicit LiveSound(Muxer& muxer) : encoder_(muxer, kSoundBitRate) {}

  /// The cue is for the point that the track has been written up to.
  void follow(const Cue& cue);

  void write_until(double seconds) override;
  void finish() override { encoder_.finish(); }

 private:
  void trim(std::int64_t error);
  void start_over(const Cue& cue);
  [[nodiscard]] std::vector<Sample> peek(std::int64_t count);

  SoundEncoder encoder_;
  Cue cue_;
  std::optional<SoundReader> reader_;
  double reader_start_ = 0;
  std::vector<Sample> samples_;
  std::int64_t first_ = 0;      ///< The place of `samples_` in what the reader gives.
  std::int64_t position_ = 0;   ///< Likewise, of the next sample to write.
  std::vector<Sample> fading_;  ///< How the sound would have gone on before the last change.
  int cues_adrift_ = 0;
  std::vector<std::int64_t> first_errors_;  ///< Of the cues since the last jump, in samples.
};

}  // namespace sandreel
