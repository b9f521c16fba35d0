#pragma once

#include <memory>
#include <optional>

#include "libav/media_file.hpp"
#include "media/video.hpp"
#include "platform/microphone.hpp"

namespace sandreel {

/// A file that has been opened for its sound alone.
struct SoundFile {
  MediaFile file;
  std::optional<int> track;  ///< As it was asked for.
  int stream;
  int channels;
  double seconds;
};

/// Throws Error if it has no sound that can be read, or is a stream.
SoundFile open_sound(const MediaFile& file, std::optional<int> track);

/// The picture with that sound in place of its own. A still then lasts as long as the sound, and any other
/// video as long as its pictures.
Video with_sound(Video video, const SoundFile& sound);

/// Likewise with a microphone, which is listened to and recorded, but never played.
Video with_sound(Video video, std::shared_ptr<Microphone> microphone);

}  // namespace sandreel
