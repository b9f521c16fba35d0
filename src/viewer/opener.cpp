#include "viewer/opener.hpp"

#include <utility>

#include "support/channel.hpp"
#include "support/error.hpp"

namespace sandreel {

std::unique_ptr<Playback> Opener::take(const Params& params, const Viewing& viewing) {
  if (opening_.valid()) {
    if (!ready(opening_)) return nullptr;
    opened_ = opening_.get();
  }
  if (const std::optional<std::filesystem::path> path = std::exchange(wanted_, std::nullopt)) {
    opened_.reset();
    opening_ = std::async(std::launch::async, [path, params, seed = seed_] {
      return std::make_unique<Playback>(open_video(ByteSource::open(*path)), path, PlayRange{}, params, seed);
    });
  }
  if (!opened_) return nullptr;

  std::unique_ptr<Playback> playback = std::move(opened_);
  const bool drawable = playback->advance(viewing).state.snapshot != nullptr;
  if (const std::optional<std::string> failure = playback->player().take_failure()) throw Error(*failure);
  if (drawable) return playback;
  opened_ = std::move(playback);
  return nullptr;
}

}  // namespace sandreel
