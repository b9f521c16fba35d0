#include "viewer/input.hpp"

#include <utility>

#include "engine/engine.hpp"
#include "media/player.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"

namespace sandreel {

Input open_for_play(const Video& video, const std::optional<std::filesystem::path>& path, PlayRange range,
                    const Physics& physics) {
  const Size size = analysis_size(video, analysis_rows(physics, video.aspect));
  return {std::make_shared<Player>(video, size, range, PlayControls{}), video, path, range};
}

std::optional<Input> Opener::poll(const Physics& physics) {
  if (opening_.valid()) {
    if (!ready(opening_)) return std::nullopt;
    opened_ = opening_.get();
  }
  if (const std::optional<std::filesystem::path> path = std::exchange(wanted_, std::nullopt)) {
    opened_.reset();
    opening_ = std::async(std::launch::async, [path, physics] {
      return open_for_play(open_video(ByteSource::open(*path)), path, {}, physics);
    });
  }
  if (!opened_) return std::nullopt;

  const std::shared_ptr<LiveSource> source = opened_->source;
  const Transport transport = source->transport();
  const bool has_frame = source->frames_at(transport.epoch, transport.time).shown.has_value();
  if (const std::optional<std::string> failure = source->take_failure()) {
    opened_.reset();
    throw Error(*failure);
  }
  return has_frame ? std::exchange(opened_, std::nullopt) : std::nullopt;
}

}  // namespace sandreel
