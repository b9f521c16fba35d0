#include "media/play_stream.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstring>
#include <vector>

#include "support/error.hpp"

namespace sandreel {
namespace {

constexpr int kPicture = 0;  // the streams
constexpr int kSound = 1;

// The picture runs ahead of the sound by the frames' lead, and by the packets that decoding takes in before
// it gives one back, however far apart those are.
constexpr double kPictureAhead = 1;
constexpr std::size_t kCodedAhead = 24;
constexpr std::size_t kDecodedAhead = 4;

constexpr int kSilenceSamples = kSampleRate / 50;

/// With the tag that NUT's reader knows it by; 0 for a codec that is not left to libmpv.
unsigned tag_of(AVCodecID codec) {
  constexpr std::array kCodecs{AV_CODEC_ID_H264,       AV_CODEC_ID_HEVC,  AV_CODEC_ID_AV1,
                               AV_CODEC_ID_VP9,        AV_CODEC_ID_VP8,   AV_CODEC_ID_MPEG2VIDEO,
                               AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MJPEG, AV_CODEC_ID_PNG};
  if (std::ranges::count(kCodecs, codec) == 0) return 0;
  const std::array<const AVCodecTag*, 3> tables{avformat_get_riff_video_tags(), avformat_get_mov_video_tags(),
                                                nullptr};
  return av_codec_get_tag(tables.data(), codec);
}

/// Those that mpv and FFmpeg lay out alike, when they are told only the number.
int channels_to_play(int channels) { return channels == 1 || channels == 6 || channels == 8 ? channels : 2; }

}  // namespace

Carriage carriage_for(const Video& video) {
  return tag_of(video.codec) != 0 && video.timed_packets && !video.still && !video.corrections.transparent
             ? Carriage::kCoded
             : Carriage::kDecoded;
}

PlayStream::PlayStream(const Video& video, Size size, Carriage carriage, double picture_start,
                       double sound_start)
    : name_(video.file.name()),
      sink_([this](std::string_view bytes) { bytes_.append(bytes); }),
      interval_(video.rate.interval()),
      channels_(video.sound_stream < 0 ? 0 : channels_to_play(video.sound_channels)),
      sound_start_(sound_start) {
  if (carriage == Carriage::kCoded) {
    coded_.emplace(video.file, video.picture_stream, picture_start > 0 ? picture_start + kSameTime : 0);
  } else {
    decoded_.emplace(video, size, picture_start);
  }
  if (const std::optional<SoundSource> sound = video.sound())
    sound_.emplace(*sound, sound_start, 1, channels_);

  AVFormatContext* opened = nullptr;
  av_check(avformat_alloc_output_context2(&opened, nullptr, "nut", nullptr), name_);
  muxer_.reset(opened);
  muxer_->pb = sink_.io();
  muxer_->flush_packets = 1;
  // This form is for pipes: it keeps no index, and carries a change of the codec's headers. Its reader is the
  // same FFmpeg.
  muxer_->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
  av_check(av_opt_set(muxer_->priv_data, "syncpoints", "none", 0), name_);
  add_picture_stream(video, size);
  if (channels_ > 0) add_sound_stream();
  sink_.check(avformat_write_header(muxer_.get(), nullptr), name_);
}

void PlayStream::add_picture_stream(const Video& video, Size size) {
  AVStream& stream = new_stream(*muxer_);
  AVCodecParameters& picture = *stream.codecpar;
  stream.time_base = kMicroseconds;
  stream.avg_frame_rate = {video.rate.frames, video.rate.seconds};
  if (coded_) {
    av_check(avcodec_parameters_copy(&picture, &coded_->parameters()), name_);
    picture.codec_tag = tag_of(picture.codec_id);
    return;
  }
  const AVPixelFormat pixels = av_get_pix_fmt(kRawFormat);
  const Size raw = raw_size(size, video.corrections.has_shape);
  picture.codec_type = AVMEDIA_TYPE_VIDEO;
  picture.codec_id = AV_CODEC_ID_RAWVIDEO;
  picture.codec_tag = avcodec_pix_fmt_to_codec_tag(pixels);
  picture.format = pixels;
  picture.width = raw.width;
  picture.height = raw.height;
}

void PlayStream::add_sound_stream() {
  AVCodecParameters& sound = *new_stream(*muxer_).codecpar;
  sound.codec_type = AVMEDIA_TYPE_AUDIO;
  sound.codec_id = AV_CODEC_ID_PCM_F32LE;
  sound.sample_rate = kSampleRate;
  av_channel_layout_default(&sound.ch_layout, channels_);
}

std::optional<double> PlayStream::key_time() const {
  if (!coded_) return std::nullopt;
  return static_cast<double>(coded_->entry().value_or(Demuxer::Entry{}).key) * 1e-6;
}

std::optional<double> PlayStream::picture_end() const {
  return pictures_done_ ? std::optional(picture_end_) : std::nullopt;
}

double PlayStream::sound_time() const { return sound_start_ + static_cast<double>(samples_) / kSampleRate; }

/// `time` has its bias.
void PlayStream::write(int stream, std::int64_t time) {
  packet_->stream_index = stream;
  packet_->pts = av_rescale_q(time, kMicroseconds, muxer_->streams[stream]->time_base);
  // NUT stores no decoding times. Its writer only wants them to rise, and to be no later than the others.
  packet_->dts = stream == kPicture ? ++written_ : packet_->pts;
  packet_->duration = 0;
  sink_.check(av_write_frame(muxer_.get(), packet_.get()), name_);
  av_packet_unref(packet_.get());
}

bool PlayStream::next_decoded() {
  assert(decoded_);
  const std::optional<std::pair<double, RawPicture>> frame = decoded_ ? decoded_->next_raw() : std::nullopt;
  if (!frame) return false;
  const RawPicture& raw = frame->second;
  const auto [width, height] = raw_size(raw.size, raw.has_shape);
  av_check(av_new_packet(packet_.get(), 4 * width * height), name_);
  av_image_copy_plane(packet_->data, 4 * width, raw.bytes, static_cast<int>(raw.stride), 4 * width, height);
  packet_->flags = AV_PKT_FLAG_KEY;
  packet_->pts = std::llround(frame->first * 1e6);
  packet_->duration = std::llround((decoded_->end_time() - frame->first) * 1e6);
  return true;
}

void PlayStream::write_picture() {
  pictures_done_ = !(coded_ ? coded_->read(*packet_) : next_decoded());
  if (pictures_done_) return;
  const std::int64_t time =
      time_of(*packet_) != AV_NOPTS_VALUE ? time_of(*packet_) : std::llround(picture_end_ * 1e6);
  const std::optional<Demuxer::Entry> entry = coded_ ? coded_->entry() : std::nullopt;
  const bool hidden = (packet_->flags & AV_PKT_FLAG_DISCARD) != 0 || (entry && time < entry->shown);
  const double seconds = static_cast<double>(time) * 1e-6;
  if (!hidden)
    picture_end_ =
        std::max(picture_end_, seconds + std::max(static_cast<double>(packet_->duration) * 1e-6, interval_));
  picture_times_.push_back(seconds);
  if (picture_times_.size() > (coded_ ? kCodedAhead : kDecodedAhead)) picture_times_.pop_front();

  constexpr std::int64_t kBias = std::int64_t{kStreamBias} * AV_TIME_BASE;
  const std::int64_t base = entry ? entry->shown : 0;
  write(kPicture, hidden ? std::clamp(time - base + kBias / 2, kBias / 4, kBias * 5 / 8)
                         : std::max(time + kBias, kBias * 7 / 8));
}

/// Silence follows the sound, for as long as the picture lasts.
bool PlayStream::write_sound() {
  std::span<const float> levels = sound_ ? sound_->next() : std::span<const float>();
  if (levels.empty()) sound_.reset();
  if (levels.empty() && (channels_ == 0 || sound_time() >= picture_end_)) return false;
  const std::vector<float> silence(levels.empty() ? kSilenceSamples * channels_ : 0);
  if (levels.empty()) levels = silence;
  av_check(av_new_packet(packet_.get(), static_cast<int>(levels.size_bytes())), name_);
  std::memcpy(packet_->data, levels.data(), levels.size_bytes());
  packet_->flags = AV_PKT_FLAG_KEY;
  write(kSound, std::llround((sound_time() + kStreamBias) * 1e6));
  samples_ += std::ssize(levels) / channels_;
  return true;
}

std::size_t PlayStream::read(std::span<char> into) {
  if (sent_ == bytes_.size()) {
    bytes_.clear();
    sent_ = 0;
  }
  while (bytes_.empty()) {
    const bool picture_due = picture_times_.size() < (coded_ ? kCodedAhead : kDecodedAhead) ||
                             picture_times_.front() < sound_time() + kPictureAhead;
    if ((pictures_done_ || !picture_due) && write_sound()) continue;
    if (pictures_done_) return 0;
    write_picture();
  }
  const std::size_t count = bytes_.copy(into.data(), into.size(), sent_);
  sent_ += count;
  return count;
}

}  // namespace sandreel
