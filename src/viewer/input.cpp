#include "viewer/input.hpp"

#include <limits>
#include <utility>

#include "engine/engine.hpp"
#include "film/options.hpp"
#include "media/player.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

Input open_for_play(const Video& video, const std::optional<std::filesystem::path>& path, PlayRange range,
                    const Physics& physics) {
  const Size size = frame_size(video, physics);
  return {std::make_shared<Player>(video, size, range, PlayControls{}), video, path, range, size};
}

Size frame_size(const Video& video, const Physics& physics) {
  return analysis_size(video, analysis_rows(physics, video.aspect));
}

void Opener::open(const std::filesystem::path& path) {
  wanted_ = path;
  cancelled_ = true;
}

std::optional<Input> Opener::poll(const Physics& physics) {
  if (opening_.valid()) {
    if (wall_time() > tell_at_) {
      tell_at_ = std::numeric_limits<double>::infinity();
      messages_.info(still_opening(path_));
    }
    if (!ready(opening_)) return std::nullopt;
    if (!wanted_) opened_ = opening_.get();
  }
  if (wanted_) {
    path_ = *std::exchange(wanted_, std::nullopt);
    cancelled_ = false;
    tell_at_ = wall_time() + kLongestSilence;
    opening_ = std::async(std::launch::async,
                          [this, physics, unwanted = std::exchange(opened_, std::nullopt)]() mutable {
                            unwanted.reset();  // closing takes a moment
                            MediaFile file = open_media(path_);
                            file.cancelled = [this] { return cancelled_.load(); };
                            const Video video = open_video(file);
                            const std::optional<Footage> footage = judges_ ? footage_of(video) : std::nullopt;
                            Input input = open_for_play(video, path_, {}, physics);
                            input.footage = footage;
                            return input;
                          });
  }
  if (!opened_) return std::nullopt;

  const std::shared_ptr<LiveSource> source = opened_->source;
  const Transport transport = source->transport();
  const bool has_frame = source->frames_at(transport.epoch, transport.time).shown.has_value();
  if (const std::optional<std::string> warning = source->take_warning())
    messages_.error("warning: " + *warning);
  if (const std::optional<std::string> failure = source->take_failure()) {
    opened_.reset();
    throw Error(*failure);
  }
  return has_frame ? std::exchange(opened_, std::nullopt) : std::nullopt;
}

}  // namespace sandreel
