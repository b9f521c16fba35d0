#pragma once

#include <optional>
#include <string>

#include "libav/sound_reader.hpp"
#include "media/corrections.hpp"
#include "source/source.hpp"
#include "support/picture.hpp"

namespace sandreel {

struct FrameRate {
  int frames = 30;
  int seconds = 1;

  [[nodiscard]] double interval() const { return static_cast<double>(seconds) / frames; }
};

/// A file that has been opened and found to hold a picture.
struct Video {
  ByteSource bytes;
  std::string container;  ///< FFmpeg's name for it.
  int picture_stream = 0;
  int sound_stream = -1;  ///< Negative if it has none.
  int picture_track = 1;  ///< The same two streams, as libmpv numbers them.
  int sound_track = 1;
  float aspect = 1;  ///< As displayed: after its rotation, and with the shape of its pixels.
  FrameRate rate;
  std::optional<double> duration;  ///< Seconds, if the file says.
  std::optional<double> picture_duration;
  bool still = false;  ///< A single picture.
  Size stored_size;    ///< In pixels, before any rotation.
  Corrections corrections;
  int x264_build = -1;  ///< See DecoderSettings.

  [[nodiscard]] std::optional<SoundSource> sound() const {
    if (sound_stream < 0) return std::nullopt;
    return SoundSource{bytes, sound_stream};
  }
};

/// Throws Error, with one line that names the file and the cause.
Video open_video(const ByteSource& bytes);

/// For a source whose frames come `lead` seconds ahead.
SourceInfo describe(const Video& video, double lead);

/// Whether `end` is well before the time at which the file says that its picture ends.
bool ends_early(const Video& video, double end);

/// What to tell the user, if a picture that ends at this time shows the file to be incomplete.
std::optional<std::string> cut_short_warning(const Video& video, double picture_end);

/// The size at which pictures are binarised, given the number of rows that would be enough.
Size analysis_size(const Video& video, int rows);

/// The filters from a decoded frame to a RawPicture. Playing and rendering both use them.
std::string picture_filters(const Video& video, Size size);

}  // namespace sandreel
