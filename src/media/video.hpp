#pragma once

#include <memory>
#include <optional>
#include <string>

#include "libav/sound_reader.hpp"
#include "media/corrections.hpp"
#include "platform/microphone.hpp"
#include "source/source.hpp"
#include "support/error.hpp"
#include "support/picture.hpp"

namespace sandreel {

struct FrameRate {
  int frames = 30;
  int seconds = 1;

  [[nodiscard]] double interval() const { return static_cast<double>(seconds) / frames; }
};

/// Each counts from 1, among the tracks of its kind. Without a number, it is the default one, or else the
/// first.
struct Tracks {
  std::optional<int> picture{};
  std::optional<int> sound{};
};

/// A file that has been opened and found to hold a picture.
struct Video {
  /// What the picture is, of a file that has only sound.
  enum class Song { kNone, kCover, kTitle };

  MediaFile file;
  std::optional<MediaFile>
      sound_file;       ///< If the sound comes apart from the picture. Use `sound` to read it.
  bool dubbed = false;  ///< That file is not the picture's own, and has its own DamageLog.
  std::shared_ptr<Microphone> microphone;  ///< In place of any other sound.
  Song song = Song::kNone;
  Tracks tracks;  ///< As they were asked for.
  int picture_stream = 0;
  int sound_stream = -1;  ///< Negative if it has none, like the next.
  int alpha_stream = -1;  ///< See AlphaTrack.
  int sound_channels = 2;
  float aspect = 1;  ///< As displayed: after its rotation, and with the shape of its pixels.
  FrameRate rate;
  std::optional<double> duration;  ///< Seconds, if the file says. A still has that of its sound.
  std::optional<double> picture_duration;
  std::optional<double> stream_duration;  ///< What a stream says of itself, which serves only to tell a cut.
  bool still = false;                     ///< A single picture.
  Size stored_size;                       ///< In pixels, after any cropping and before any rotation.
  Corrections corrections;
  int x264_build = -1;  ///< See DecoderSettings.

  /// Whether reading it depends on no server, writer or device.
  [[nodiscard]] bool local() const { return file.local() && (!sound_file || sound_file->local()); }

  [[nodiscard]] std::optional<SoundSource> sound() const;

  /// For a reader that has a clock to keep up with.
  [[nodiscard]] std::optional<SoundSource> sound_without_waiting() const {
    std::optional<SoundSource> source = sound();
    if (source) source->file.waits = false;
    return source;
  }
};

/// The file has sound, and no picture.
struct OnlySound : Error {
  explicit OnlySound(const MediaFile& opened)
      : Error(file_error(opened.name(), "has no video")), file(opened) {}

  MediaFile file;
};

/// The stream of a numbered track, or the one that mpv would play. Negative if there is none. Throws Error
/// for a number that it does not have.
int pick_stream(const std::string& file, const AVFormatContext& format, AVMediaType kind,
                std::optional<int> number);

/// Throws Error, with one line that names the file and the cause.
Video open_video(const MediaFile& file, Tracks tracks = {},
                 const std::optional<MediaFile>& sound_file = std::nullopt);

/// A copy for a reader of its own, with no damage noted.
Video for_reader(Video video, Cancelled cancelled);

/// See DamageLog.
std::optional<std::string> take_damage_warning(const Video& video, double time);

/// The last part of a path or a link. It never holds a link's password or query.
std::string short_name(const std::string& name);

/// For a source whose frames come `lead` seconds ahead.
SourceInfo describe(const Video& video, double lead);

/// What to tell the user, if a picture that ends at this time shows the file to be incomplete.
std::optional<std::string> cut_short_warning(const Video& video, double picture_end);

/// The size at which pictures are binarised, given the number of rows that would be enough.
Size analysis_size(const Video& video, int rows);

}  // namespace sandreel
