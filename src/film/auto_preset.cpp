#include "film/auto_preset.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>
#include <vector>

#include "engine/keyer.hpp"
#include "field/colourfulness.hpp"
#include "field/exposure.hpp"
#include "libav/feed.hpp"
#include "media/samples.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

/// Nothing for a blank frame.
std::optional<Footage> footage_in(const Frame& original) {
  const Frame frame = FrameKeyer().keyed(original, KeyColour::kAuto);
  if (frame.shape) {
    if (kind_of(*frame.shape) == PictureKind::kBlank) return std::nullopt;
    const bool keyed = !original.shape;
    return keyed || varies_within(*frame.colour, *frame.shape) ? Footage::kColours : Footage::kSilhouettes;
  }
  const PictureKind kind = kind_of(*frame.picture);
  if (kind == PictureKind::kManyTones)
    return is_colourful(*frame.colour) ? Footage::kColours : Footage::kTones;
  if (has_several_inks(*frame.colour)) return Footage::kColours;
  return kind == PictureKind::kTwoTones ? std::optional(Footage::kSilhouettes) : std::nullopt;
}

/// Waits to see whether a stream keeps pace with the clock, and so gives no frames ahead.
bool is_live(const Video& video) {
  constexpr double kLongestWait = 1.5;  // seconds
  const double began = wall_time();
  const double first = video.file.feed->progress().newest;
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    const Feed::Progress progress = video.file.feed->progress();
    const double gained = progress.newest - first;
    if (progress.offset) return true;
    if (progress.filled || gained > 2 * kLongestWait || video.file.cancelled()) return false;
    if (wall_time() > began + kLongestWait) return std::abs(gained / kLongestWait - 1) < 0.5;
  }
}

}  // namespace

std::optional<Footage> footage_of(const Video& video, double patience) {
  constexpr int kSamples = 12;
  if (video.song != Video::Song::kNone)
    return video.song == Video::Song::kCover ? Footage::kSongCover : Footage::kSongTitle;
  if (video.file.feed && video.file.feed->is_camera()) return Footage::kLive;  // its first frames are dark
  const std::vector<Frame> frames =
      sample_frames(video, kSamples, patience, [](const Frame& frame) { return !footage_in(frame); });
  if (frames.empty()) return std::nullopt;
  std::vector<std::optional<Footage>> votes(frames.size());
  std::ranges::transform(frames, votes.begin(), footage_in);
  const auto silhouettes = std::ranges::count(votes, Footage::kSilhouettes);
  const auto tones = std::ranges::count(votes, Footage::kTones);
  const auto colours = std::ranges::count(votes, Footage::kColours);
  // Titles can be read in any look, but a face is lost in a pour. So that is not the choice for a stream that
  // has shown nothing yet.
  if (2 * (tones + colours) <= silhouettes && (silhouettes > 0 || !video.file.feed))
    return Footage::kSilhouettes;
  if (2 * colours <= tones) return Footage::kTones;
  return video.file.feed && is_live(video) ? Footage::kLive : Footage::kColours;
}

}  // namespace sandreel
