#include "film/auto_preset.hpp"

#include <vector>

#include "field/exposure.hpp"
#include "libav/feed.hpp"
#include "media/samples.hpp"

namespace sandreel {
namespace {

/// What is opaque is a silhouette, however soft its edges.
PictureKind kind_of_frame(const Frame& frame) {
  if (!frame.shape) return kind_of(*frame.picture);
  return kind_of(*frame.shape) == PictureKind::kBlank ? PictureKind::kBlank : PictureKind::kTwoTones;
}

}  // namespace

std::optional<Footage> footage_of(const Video& video, double patience) {
  constexpr int kSamples = 12;
  if (video.file.feed && video.file.feed->is_camera()) return Footage::kTones;  // its first frames are dark
  const std::vector<Frame> frames = sample_frames(video, kSamples, patience, [](const Frame& frame) {
    return kind_of_frame(frame) == PictureKind::kBlank;
  });
  if (frames.empty()) return std::nullopt;
  int two_tones = 0;
  int many_tones = 0;
  for (const Frame& frame : frames) {
    const PictureKind kind = kind_of_frame(frame);
    two_tones += kind == PictureKind::kTwoTones ? 1 : 0;
    many_tones += kind == PictureKind::kManyTones ? 1 : 0;
  }
  // Titles can be read on a lightbox, but a face is lost in a pour. So it is also the choice for a stream
  // that has shown nothing yet.
  if (video.file.feed && two_tones == 0) return Footage::kTones;
  return 2 * many_tones > two_tones ? Footage::kTones : Footage::kSilhouettes;
}

}  // namespace sandreel
