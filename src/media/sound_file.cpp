#include "media/sound_file.hpp"

#include <algorithm>
#include <utility>

#include "libav/container.hpp"
#include "libav/decoder.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {

/// Where the sound ends, in seconds; or 0 if none can be decoded from `start` on.
double decoded_end(MediaFile file, int stream, double start) {
  file.damage = std::make_shared<DamageLog>();  // it is told of when it is played
  Decoder decoder(file, stream, start, {.threads = 1});
  double end = 0;
  for (const AvFrame frame = new_frame(); decoder.next(*frame);) {
    const double time = frame->pts == AV_NOPTS_VALUE ? end : static_cast<double>(frame->pts) * 1e-6;
    end = std::max(end, time + static_cast<double>(frame->nb_samples) / frame->sample_rate);
  }
  return end;
}

/// What a file states may be a guess from its bit rate, take in an encoder's padding, or be its picture's.
double length_of(const MediaFile& file, const AVFormatContext& format, int stream) {
  const double stated = static_cast<double>(std::max<std::int64_t>(format.duration, 0)) / AV_TIME_BASE;
  if (stated > 0 && !file.local()) return stated;  // or all of it would be fetched before it plays
  const double end = stated > 1 ? decoded_end(file, stream, stated - 1) : 0;
  return end > 0 ? end : decoded_end(file, stream, 0);
}

Video without_sound(Video video) {
  video.sound_file.reset();
  video.sound_stream = -1;
  video.dubbed = false;
  if (video.picture_duration) video.duration = video.picture_duration;
  return video;
}

}  // namespace

SoundFile open_sound(const MediaFile& file, std::optional<int> track) {
  if (file.feed) throw file_error(file.name(), "sound alone cannot be read as a stream; save it as a file");
  const Container container(file);
  const AVFormatContext& format = container.format();
  const int stream = pick_stream(file.name(), format, AVMEDIA_TYPE_AUDIO, track);
  if (stream < 0) throw file_error(file.name(), "has no sound");
  const double seconds = length_of(file, format, stream);
  if (seconds <= 0) throw file_error(file.name(), "is empty or damaged: no sound in it can be read");
  return {file, track, stream, format.streams[stream]->codecpar->ch_layout.nb_channels, seconds};
}

Video with_sound(Video video, const SoundFile& sound) {
  video = without_sound(std::move(video));
  video.sound_file = sound.file;
  video.tracks.sound = sound.track;
  video.sound_stream = sound.stream;
  video.sound_channels = sound.channels;
  video.dubbed = true;
  if (video.still) video.duration = sound.seconds;
  return video;
}

Video with_sound(Video video, std::shared_ptr<Microphone> microphone) {
  video = without_sound(std::move(video));
  video.microphone = std::move(microphone);
  return video;
}

}  // namespace sandreel
