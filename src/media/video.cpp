#include "media/video.hpp"

extern "C" {
#include <libavutil/parseutils.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "libav/decoder.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kWidestAspect = 16;

int find_picture_stream(const AVFormatContext& format) {
  int best = -1;
  for (int index = 0; index < static_cast<int>(format.nb_streams); ++index) {
    const AVStream& stream = *format.streams[index];
    if (stream.codecpar->codec_type != AVMEDIA_TYPE_VIDEO) continue;
    if ((stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) continue;
    if (best < 0 || stream.codecpar->width > format.streams[best]->codecpar->width) best = index;
  }
  return best;
}

/// Counts from 1, among the streams of the same kind.
int track_number(const AVFormatContext& format, int stream) {
  const AVMediaType kind = format.streams[stream]->codecpar->codec_type;
  return static_cast<int>(
      std::count_if(format.streams, format.streams + stream + 1,
                    [&](const AVStream* other) { return other->codecpar->codec_type == kind; }));
}

/// The sound may well outlast the picture, so the stream's own length counts where it is known.
std::optional<double> picture_duration(const AVStream& stream, std::int64_t origin) {
  if (stream.duration > 0) return static_cast<double>(stream.duration) * av_q2d(stream.time_base);
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "DURATION", nullptr, AV_DICT_IGNORE_SUFFIX);
  std::int64_t microseconds = 0;
  if (tag == nullptr || av_parse_time(&microseconds, tag->value, 1) < 0) return std::nullopt;
  return static_cast<double>(microseconds - origin) * 1e-6;
}

bool is_tiled([[maybe_unused]] const AVFormatContext& format) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  return std::any_of(
      format.stream_groups, format.stream_groups + format.nb_stream_groups,
      [](const AVStreamGroup* group) { return group->type == AV_STREAM_GROUP_PARAMS_TILE_GRID; });
#else
  return false;
#endif
}

/// The best stream of sound that can be decoded, or a negative number.
int find_sound_stream(AVFormatContext& format, int picture_stream) {
  const AVCodec* decoder = nullptr;
  return av_find_best_stream(&format, AVMEDIA_TYPE_AUDIO, -1, picture_stream, &decoder, 0);
}

/// Reads to where the sound really ends. Returns `after` if that is no later.
double end_of_sound(const Video& video, double after) {
  if (video.sound_stream < 0) return after;
  Demuxer demuxer(video.bytes);
  demuxer.seek(video.sound_stream, after);
  for (const AvPacket packet = new_packet(); demuxer.read(video.sound_stream, *packet);)
    after = std::max(after, static_cast<double>(packet->pts) * 1e-6);
  return after;
}

}  // namespace

Video open_video(const ByteSource& bytes) {
  const Demuxer demuxer(bytes);
  AVFormatContext& format = demuxer.format();
  Video video;
  video.bytes = bytes;
  video.container = format.iformat->name;
  if (is_tiled(format))
    throw file_error(bytes.name(), "is a picture in tiles, which cannot be read; convert it to a PNG");
  video.picture_stream = find_picture_stream(format);
  if (video.picture_stream < 0) throw file_error(bytes.name(), "has no video");
  video.sound_stream = find_sound_stream(format, video.picture_stream);
  video.picture_track = track_number(format, video.picture_stream);
  if (video.sound_stream >= 0) video.sound_track = track_number(format, video.sound_stream);

  AVStream* stream = format.streams[video.picture_stream];
  const AvFrame first = new_frame();
  Decoder decoder(bytes, video.picture_stream, 0, {.threads = 1});
  if (!decoder.next(*first)) throw file_error(bytes.name(), "is damaged: no picture in it can be read");
  video.x264_build = decoder.x264_build();
  video.stored_size = {first->width, first->height};
  video.corrections = corrections_for(*stream, *first);
  const AVRational pixel = av_guess_sample_aspect_ratio(&format, stream, first.get());
  const double stored_aspect = (pixel.num > 0 ? av_q2d(pixel) : 1) * first->width / first->height;
  video.aspect = to_float(video.corrections.quarter_turns % 2 == 0 ? stored_aspect : 1 / stored_aspect);
  if (std::max(video.aspect, 1 / video.aspect) > kWidestAspect) {
    throw file_error(bytes.name(),
                     fmt::format("its picture is more than {} times as long as it is wide", kWidestAspect));
  }

  const bool brief = video.sound_stream < 0 && format.duration < AV_TIME_BASE;
  video.still = video.container.ends_with("_pipe") || (brief && !decoder.next(*first));
  const AVRational rate = av_guess_frame_rate(&format, stream, nullptr);
  if (!video.still && rate.num > 0 && rate.den > 0 && av_q2d(rate) <= 240) video.rate = {rate.num, rate.den};
  // Matroska gives the time of its end where others give a length.
  const std::int64_t origin = video.container.starts_with("matroska") ? demuxer.origin() : 0;
  if (!video.still && format.duration > std::max<std::int64_t>(origin, 0)) {
    video.duration = static_cast<double>(format.duration - origin) / AV_TIME_BASE;
  }
  video.picture_duration = picture_duration(*stream, origin);
  return video;
}

SourceInfo describe(const Video& video, double lead) {
  const std::string rate =
      video.still ? "a still picture" : fmt::format("{:.4g} frames a second", 1 / video.rate.interval());
  return {.name = std::filesystem::path(video.bytes.name()).filename().string(),
          .description = fmt::format("{}×{}, {}, {} sound", video.stored_size.width, video.stored_size.height,
                                     rate, video.sound_stream < 0 ? "no" : "with"),
          .aspect = video.aspect,
          .frame_interval = video.rate.interval(),
          .duration = video.duration,
          .seekable = !video.still,
          .lead = lead};
}

bool ends_early(const Video& video, double end) {
  return end < video.picture_duration.value_or(video.duration.value_or(0)) - 0.5;
}

std::optional<std::string> cut_short_warning(const Video& video, double picture_end) {
  if (!ends_early(video, picture_end)) return std::nullopt;
  // Where only the whole file has a length, that may be the sound's.
  if (!video.picture_duration && !ends_early(video, end_of_sound(video, picture_end))) return std::nullopt;
  return fmt::format("{} is cut short: its picture ends after {:.1f} s of {:.1f} s", video.bytes.name(),
                     picture_end, video.picture_duration.value_or(video.duration.value_or(0)));
}

Size analysis_size(const Video& video, int rows) {
  // libmpv's frames carry a stamp, which needs a row of 52 pixels; the narrowest here is 128.
  const float short_side = std::clamp(to_float(rows) * std::min(video.aspect, 1.F), 360.F, 1080.F);
  const float height = std::min(short_side / std::min(video.aspect, 1.F), 2048 / std::max(video.aspect, 1.F));
  return {2 * round_to_int(height * video.aspect / 2), 2 * round_to_int(height / 2)};
}

std::string picture_filters(const Video& video, Size size) {
  return scale_and_correct(video.corrections, video.stored_size, size);
}

}  // namespace sandreel
