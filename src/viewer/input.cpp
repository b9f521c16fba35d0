#include "viewer/input.hpp"

#include "engine/engine.hpp"
#include "media/player.hpp"
#include "params/transitions.hpp"

namespace sandreel {

std::shared_ptr<LiveSource> make_source(const Video& video, Size size, PlayRange range) {
  return std::make_shared<Player>(video, size, range, PlayControls{});
}

Input open_for_play(const Video& video, const std::optional<std::filesystem::path>& path,
                    const InputChoices& choices, const Physics& physics) {
  const bool endless = video.still && !video.duration;
  PlayRange range{.start = choices.start};
  if (choices.duration || (endless && (choices.still_length || choices.in_list)))
    range.end = range.start + choices.duration.value_or(choices.still_length.value_or(kStillSeconds));
  const Size size = frame_size(video, physics);
  const std::optional<SoundSource> sound = video.sound();
  return {.source = make_source(video, size, range),
          .video = video,
          .path = path,
          .range = range,
          .size = size,
          .in_list = choices.in_list,
          .waveform = sound && sound->file.local() ? std::make_shared<WaveformFinder>(*sound) : nullptr};
}

Size frame_size(const Video& video, const Physics& physics) {
  return analysis_size(video, analysis_rows(physics, video.aspect));
}

Video blank_video() {
  return open_video(
      {ByteSource::in_memory("blank", "P5\n64 48\n255\n" + std::string(std::size_t{64} * 48, '\0'))});
}

}  // namespace sandreel
