#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "libav/sound_reader.hpp"
#include "media/sound_analyser.hpp"
#include "platform/microphone.hpp"
#include "source/sound.hpp"

namespace sandreel {

/// Gives a SoundAnalyser as much of a source's sound as there is, and answers for Source::sound. Where the
/// sound of an interval has not come yet, the newest takes its place.
class Listener {
 public:
  /// With neither, it hears nothing. A microphone is heard as it is now, whatever time is asked for.
  explicit Listener(std::optional<SoundSource> source, std::shared_ptr<const Microphone> microphone = nullptr)
      : source_(std::move(source)), microphone_(std::move(microphone)) {}

  SoundLevels levels(double from, double to);

 private:
  void listen_to_microphone();
  void read_source(std::int64_t from, std::int64_t to);
  SoundLevels report(std::int64_t from, std::int64_t to);

  std::optional<SoundSource> source_;
  std::shared_ptr<const Microphone> microphone_;
  std::optional<SoundAnalyser> analyser_;
  std::optional<SoundReader> reader_;

  // Numbers of hops.
  std::int64_t reader_start_ = 0;
  std::int64_t asked_until_ = 0;
  std::int64_t reported_until_ = 0;
  std::int64_t waited_ = 0;  ///< How many have been asked for since any sound came.
};

}  // namespace sandreel
