#include "media/video.hpp"

extern "C" {
#include <libavutil/parseutils.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <iterator>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "libav/alpha_track.hpp"
#include "libav/decoder.hpp"
#include "libav/timeline.hpp"
#include "platform/input_names.hpp"
#include "platform/link_text.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "web/connection.hpp"
#include "web/segments.hpp"

namespace sandreel {
namespace {

constexpr float kWidestAspect = 16;

bool is_track(const AVStream& stream, AVMediaType kind) {
  return stream.codecpar->codec_type == kind && (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
}

/// A broadcast may list tracks that it never sends.
bool is_playable(const AVStream& stream) {
  const AVCodecParameters& coded = *stream.codecpar;
  return avcodec_find_decoder(coded.codec_id) != nullptr &&
         (coded.width > 0 || coded.ch_layout.nb_channels > 0);
}

/// The sound may well outlast the picture, so the stream's own length counts where it is known.
std::optional<double> picture_duration(const AVStream& stream, std::int64_t origin) {
  if (stream.duration > 0) return static_cast<double>(stream.duration) * av_q2d(stream.time_base);
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "DURATION", nullptr, AV_DICT_IGNORE_SUFFIX);
  std::int64_t microseconds = 0;
  if (tag == nullptr || av_parse_time(&microseconds, tag->value, 1) < 0) return std::nullopt;
  return static_cast<double>(microseconds - origin) * 1e-6;
}

/// Reads to where the sound really ends. Returns `after` if that is no later.
double end_of_sound(const Video& video, double after) try {
  const std::optional<SoundSource> sound = video.sound();
  if (!sound) return after;
  if (video.file.feed) return std::max(after, video.file.feed->progress().newest);
  Demuxer demuxer(sound->file, sound->stream, after);
  for (const AvPacket packet = new_packet(); demuxer.read(*packet);)
    after = std::max(after, static_cast<double>(packet->pts) * 1e-6);
  return after;
} catch (const Refused&) {
  return after;  // a missing segment is named when it is played
}

/// The time of the last packet. A list of segments gives its length only roughly.
double end_of_segments(const MediaFile& file, int stream) try {
  double end = 0;
  Demuxer demuxer(file, stream, file.segments->seconds());
  for (const AvPacket packet = new_packet(); demuxer.read(*packet);)
    end = std::max(end, static_cast<double>(packet->pts) * 1e-6);
  return end;
} catch (const Refused&) {
  return file.segments->seconds();  // a missing one is named when it is played
}

std::optional<double> stated_length(const Container& container) {
  const AVFormatContext& format = container.format();
  // Matroska gives the time of its end where others give a length.
  const std::int64_t origin =
      std::string_view(format.iformat->name).starts_with("matroska") ? container.origin() : 0;
  if (format.duration <= std::max<std::int64_t>(origin, 0)) return std::nullopt;
  return static_cast<double>(format.duration - origin) / AV_TIME_BASE;
}

/// Whether its writer has gone back to put the true length in its header. One that writes to a pipe leaves a
/// guess there.
bool was_finished(const Container& container) {
  constexpr double kLongestAvi = 1e6;
  constexpr std::string_view kSegmentOfUnknownSize = "\x18\x53\x80\x67\x01\xFF";
  const std::string_view name = container.format().iformat->name;
  if (name.starts_with("matroska"))
    return container.opening().find(kSegmentOfUnknownSize) == std::string::npos;
  return name.starts_with("mov") || (name == "avi" && stated_length(container) < kLongestAvi);
}

double promised_end(const Video& video) {
  return video.picture_duration.value_or(video.duration.value_or(video.stream_duration.value_or(0)));
}

bool ends_early(const Video& video, double end) { return end < promised_end(video) - 0.5; }

Error no_picture_error(const MediaFile& file, const Container& container) {
  if (file.feed && std::string_view(container.format().iformat->name).starts_with("mov"))
    return file_error(
        file.name(),
        "is an MP4 with its index at the end, which cannot be read as a stream; name the file itself");
  const std::string& opening = container.opening();
  if (opening.find("WEBPVP8X") == 8 && (opening[20] & 2) != 0)
    return file_error(file.name(), "animated WebP is not supported by this FFmpeg; convert it to a video");
  return file_error(file.name(), "is damaged: no picture in it can be read");
}

void read_geometry(const Container& container, AVFrame& first, Video& video) {
  AVFormatContext& format = container.format();
  AVStream* stream = format.streams[video.picture_stream];
  video.corrections = corrections_for(video.file, *stream, first, container.cropping(video.picture_stream));
  if (video.alpha_stream >= 0) video.corrections.transparent = true;
  const auto [top, bottom, left, right] = video.corrections.cropping;
  video.stored_size = {first.width - left - right, first.height - top - bottom};
  const AVRational pixel = av_guess_sample_aspect_ratio(&format, stream, &first);
  const double stored_aspect =
      (pixel.num > 0 ? av_q2d(pixel) : 1) * video.stored_size.width / video.stored_size.height;
  video.aspect = to_float(video.corrections.quarter_turns % 2 == 0 ? stored_aspect : 1 / stored_aspect);
  if (std::max(video.aspect, 1 / video.aspect) > kWidestAspect) {
    throw file_error(video.file.name(),
                     fmt::format("its picture is more than {} times as long as it is wide", kWidestAspect));
  }
}

/// `decoder` has given the first picture.
bool is_still(const AVFormatContext& format, const Video& video, Decoder& decoder, const AVFrame& first) {
  const std::string_view container = format.iformat->name;
  if (video.file.sequence || video.sound_stream >= 0) return false;
  const AvFrame next = new_frame();
  if (video.file.feed) return container.ends_with("_pipe") && !decoder.next(*next);
  if (container.ends_with("_pipe")) return true;
  const auto has_another = [&] {
    return decoder.next(*next) && next->width == first.width && next->height == first.height;
  };
  // A photograph may be followed by its gain map, a depth map, or the other eye's view.
  if (container == "mjpeg") {
    constexpr int kMaxViews = 2;
    int pictures = 1;
    while (pictures <= kMaxViews && has_another()) ++pictures;
    return pictures <= kMaxViews;
  }
  return (format.duration < AV_TIME_BASE || container == "gif" || container == "apng") &&
         !decoder.next(*next);
}

void read_timing(const Container& container, Video& video) {
  AVFormatContext& format = container.format();
  AVStream* stream = format.streams[video.picture_stream];
  if (video.file.sequence) {
    video.rate = {PictureSequence::kRate, 1};
    video.duration = video.picture_duration = count_of(video.file.sequence->paths) * video.rate.interval();
    return;
  }
  const AVRational rate = av_guess_frame_rate(&format, stream, nullptr);
  if (rate.num > 0 && rate.den > 0 && av_q2d(rate) <= 240) video.rate = {rate.num, rate.den};
  if (video.file.feed) {
    if (was_finished(container)) video.stream_duration = stated_length(container);
  } else if (video.file.segments) {
    video.picture_duration = end_of_segments(video.file, video.picture_stream) + video.rate.interval();
    video.duration =
        video.sound_file ? *video.picture_duration : end_of_sound(video, *video.picture_duration);
  } else if (std::optional<Timeline> timeline = scan_timeline(video.file, video.picture_stream)) {
    const double end =
        static_cast<double>(timeline->end - (timeline->packet_times.empty() ? container.origin() : 0)) * 1e-6;
    video.file.timeline = std::make_shared<const Timeline>(std::move(*timeline));
    if (end > 0) video.picture_duration = end;
    if (end > 0) video.duration = end_of_sound(video, end);
  } else {
    video.duration = stated_length(container);
    const bool matroska = std::string_view(format.iformat->name).starts_with("matroska");
    video.picture_duration = picture_duration(*stream, matroska ? container.origin() : 0);
  }
}

/// A reader may begin at any segment, so each must say its own time.
void check_segments(const MediaFile& file, const Container& container) {
  const std::string_view name = container.format().iformat->name;
  if (file.segments && !name.starts_with("mov") && !name.starts_with("matroska") && name != "mpegts")
    throw NotMedia(file_error(file.name(), "its segments have no times"));
}

void read_sound(const Container& container, Video& video) {
  const AVFormatContext& format = container.format();
  video.sound_stream = pick_stream(video.file.name(), format, AVMEDIA_TYPE_AUDIO, video.tracks.sound);
  if (video.sound_stream >= 0)
    video.sound_channels = format.streams[video.sound_stream]->codecpar->ch_layout.nb_channels;
}

/// Returns its length, or 0. The two files share a clock, unless they plainly do not.
double read_sound_apart(MediaFile file, std::int64_t picture_origin, Video& video) {
  constexpr std::int64_t kFarthestApart = std::int64_t{10} * AV_TIME_BASE;
  const Container container(file);
  check_segments(file, container);
  read_sound(container, video);
  if (video.sound_stream < 0) throw NotMedia(file_error(file.name(), "its sound cannot be read"));
  file.origin =
      std::abs(container.origin() - picture_origin) < kFarthestApart ? picture_origin : container.origin();
  video.sound_file = file;
  return file.segments ? end_of_segments(file, video.sound_stream) : stated_length(container).value_or(0);
}

std::string describe_sound(const Video& video) {
  if (video.microphone) return "with a microphone";
  if (video.dubbed && video.sound_file && video.sound_file->name() != video.file.name())
    return "with the sound of " + short_name(video.sound_file->name());
  return video.sound_stream < 0 ? "no sound" : "with sound";
}

}  // namespace

int pick_stream(const std::string& file, const AVFormatContext& format, AVMediaType kind,
                std::optional<int> number) {
  std::vector<const AVStream*> tracks;
  std::ranges::copy_if(std::span(format.streams, format.nb_streams), std::back_inserter(tracks),
                       [&](const AVStream* stream) { return is_track(*stream, kind); });
  const char* word = kind == AVMEDIA_TYPE_VIDEO ? "video" : "sound";
  if (number > count_of(tracks))
    throw file_error(file, fmt::format("has no {} track {}; it has {}", word, *number, tracks.size()));
  if (tracks.empty()) return -1;
  const AVStream& chosen =
      number ? *tracks.at(*number - 1) : *std::ranges::max(tracks, {}, [](const AVStream* stream) {
        // An animated AVIF has a still picture too.
        return std::tuple(is_playable(*stream), (stream->disposition & AV_DISPOSITION_DEFAULT) != 0,
                          stream->nb_frames != 1);
      });
  if (kind == AVMEDIA_TYPE_VIDEO || is_playable(chosen)) return chosen.index;
  if (number)
    throw file_error(file,
                     fmt::format("its sound track {} is empty, or not supported by this FFmpeg", *number));
  return -1;
}

std::optional<SoundSource> Video::sound() const {
  if (sound_stream < 0) return std::nullopt;
  SoundSource source{sound_file.value_or(file), sound_stream};
  if (!dubbed) source.file.damage = file.damage;
  source.file.waits = file.waits;
  source.file.cancelled = file.cancelled;
  return source;
}

Video open_video(const MediaFile& file, Tracks tracks, const std::optional<MediaFile>& sound_file) {
  assert(!sound_file || (!file.feed && !sound_file->feed));
  std::optional<Container> own;
  const Container& container = file.feed ? file.feed->container() : own.emplace(file);
  const AVFormatContext& format = container.format();
  Video video;
  video.file = file;
  video.file.heif = container.heif();
  video.tracks = tracks;
  video.picture_stream = pick_stream(file.name(), format, AVMEDIA_TYPE_VIDEO, tracks.picture);
  if (video.picture_stream < 0 && pick_stream(file.name(), format, AVMEDIA_TYPE_AUDIO, std::nullopt) >= 0)
    throw OnlySound(file);
  if (video.picture_stream < 0) throw file_error(file.name(), "has no video");
  video.alpha_stream = find_alpha_stream(format, video.picture_stream);
  check_segments(file, container);
  if (file.segments) video.file.origin = container.origin();
  const double sound_length = sound_file ? read_sound_apart(*sound_file, container.origin(), video) : 0;
  if (!sound_file) read_sound(container, video);

  const AvFrame first = new_frame();
  Decoder decoder(video.file, video.picture_stream, 0, {.threads = 1});
  if (!decoder.next(*first)) throw no_picture_error(file, container);
  video.x264_build = decoder.x264_build();
  read_geometry(container, *first, video);
  video.still = is_still(format, video, decoder, *first);
  if (!video.still) read_timing(container, video);
  if (video.duration && sound_file) {
    video.picture_duration = promised_end(video);
    video.duration = std::max(*video.duration, sound_length);
  }
  if (file.feed) file.feed->start(video.picture_stream, video.sound_stream, video.alpha_stream);
  return for_reader(std::move(video), MediaFile{}.cancelled);
}

Video for_reader(Video video, Cancelled cancelled) {
  video.file.damage = std::make_shared<DamageLog>();
  if (video.sound_file) video.sound_file->damage = std::make_shared<DamageLog>();
  video.file.cancelled = std::move(cancelled);
  return video;
}

std::optional<std::string> take_damage_warning(const Video& video, double time) {
  std::optional<std::string> warning = video.file.damage->take_warning(video.file.name(), time);
  if (warning || !video.sound_file) return warning;
  return video.sound_file->damage->take_warning(video.sound_file->name(), time);
}

std::string short_name(const std::string& name) {
  if (!is_link(name)) {
    const std::string last = std::filesystem::path(name).filename().string();
    return last.empty() ? name : last;
  }
  std::string place = without_secrets(name);
  place.erase(std::min(place.find('?'), place.size()));
  place.erase(place.find_last_not_of('/') + 1);
  return place.substr(place.rfind('/') + 1);
}

SourceInfo describe(const Video& video, double lead) {
  const std::string rate =
      video.still ? "a still picture" : fmt::format("{:.4g} frames a second", 1 / video.rate.interval());
  return {.name = video.file.title.empty() ? short_name(video.file.name()) : video.file.title,
          .description = fmt::format("{}×{}, {}, {}", video.stored_size.width, video.stored_size.height, rate,
                                     describe_sound(video)),
          .aspect = video.aspect,
          .frame_interval = video.rate.interval(),
          .duration = video.duration,
          .seekable = !video.file.feed,
          .stream = video.file.feed != nullptr,
          .listens = video.microphone != nullptr,
          .lead = lead};
}

std::optional<std::string> cut_short_warning(const Video& video, double picture_end) {
  if (video.still || !ends_early(video, picture_end)) return std::nullopt;
  if (video.file.feed && !video.file.feed->progress().ended) return std::nullopt;  // its reader was stopped
  // Where only the whole file has a length, that may be the sound's.
  if (!video.picture_duration && !ends_early(video, end_of_sound(video, picture_end))) return std::nullopt;
  return fmt::format("{} is cut short: its picture ends after {:.1f} s of {:.1f} s", video.file.name(),
                     picture_end, promised_end(video));
}

Size analysis_size(const Video& video, int rows) {
  const float short_side = std::clamp(to_float(rows) * std::min(video.aspect, 1.F), 360.F, 1080.F);
  const float height = std::min(short_side / std::min(video.aspect, 1.F), 2048 / std::max(video.aspect, 1.F));
  return {2 * round_to_int(height * video.aspect / 2), 2 * round_to_int(height / 2)};
}

}  // namespace sandreel
