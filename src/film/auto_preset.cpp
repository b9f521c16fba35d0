#include "film/auto_preset.hpp"

#include <fmt/format.h>

#include "field/exposure.hpp"
#include "libav/feed.hpp"
#include "media/samples.hpp"

namespace sandreel {

std::optional<Footage> footage_of(const Video& video, double patience) {
  constexpr int kSamples = 12;
  if (video.file.feed && video.file.feed->is_camera()) return Footage::kTones;  // its first frames are dark
  if (video.corrections.has_shape) return Footage::kSilhouettes;
  const std::vector<Frame> frames = sample_frames(video, kSamples, patience);
  if (frames.empty()) return std::nullopt;
  int two_tones = 0;
  int many_tones = 0;
  for (const Frame& frame : frames) {
    const PictureKind kind = kind_of(*frame.picture);
    two_tones += kind == PictureKind::kTwoTones ? 1 : 0;
    many_tones += kind == PictureKind::kManyTones ? 1 : 0;
  }
  // Titles can be read on a lightbox, but a face is lost in a pour.
  return 2 * many_tones > two_tones ? Footage::kTones : Footage::kSilhouettes;
}

}  // namespace sandreel
