#include "media/play_stream.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>
#include <utility>

namespace sandreel {
namespace {

using StampBytes = std::array<std::uint8_t, sizeof(Stamp)>;

constexpr int kPicture = 0;  // the streams
constexpr int kSound = 1;

constexpr std::size_t kPicturesAhead = 4;  // of the sound: mpv shows one only when it has the next
constexpr double kSoundAhead = 0.5;        // wall seconds ahead of the clock, however slow the pictures are
constexpr int kPacketSamples = kSampleRate / 50;

/// Those that mpv and FFmpeg lay out alike, when they are told only the number.
int channels_to_play(int channels) { return channels == 1 || channels == 6 || channels == 8 ? channels : 2; }

}  // namespace

Stamp read_stamp(const std::uint8_t* row) {
  StampBytes bytes{};
  for (std::size_t k = 0; k < bytes.size(); ++k) bytes[k] = row[4 * k];
  return std::bit_cast<Stamp>(bytes);
}

Size stamped_size(const Video& video, Size size) {
  assert(std::cmp_greater_equal(size.width, sizeof(Stamp)));
  return {size.width, raw_size(size, video.corrections.transparent).height + 1};
}

PlayStream::PlayStream(const Video& video, Size size, double start, double sound_delay, std::int64_t number)
    : name_(video.file.name()),
      number_(number),
      start_(start),
      has_duration_(video.duration.has_value()),
      still_(video.still),
      ends_with_picture_(video.dubbed && !video.still),
      stamped_size_(stamped_size(video, size)),
      sink_([this](std::string_view bytes) { bytes_.append(bytes); }),
      frames_(video, size, start),
      channels_(channels_to_play(video.sound_channels)) {
  assert(start >= 0 && number > 0);
  if (const std::optional<SoundSource> sound = video.sound())
    sound_.emplace(*sound, start - sound_delay, 1, channels_);
  AVFormatContext* opened = nullptr;
  av_check(avformat_alloc_output_context2(&opened, nullptr, "nut", nullptr), name_);
  muxer_.reset(opened);
  muxer_->pb = sink_.io();
  muxer_->pb->direct = 1;  // a picture is not copied through its buffer
  muxer_->flush_packets = 1;
  // This form is for pipes: it keeps no index. Its reader is the same FFmpeg.
  muxer_->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
  av_check(av_opt_set(muxer_->priv_data, "syncpoints", "none", 0), name_);
  add_streams(video);
  sink_.check(avformat_write_header(muxer_.get(), nullptr), name_);
  write_picture();
}

void PlayStream::add_streams(const Video& video) {
  AVStream& stream = new_stream(*muxer_);
  stream.time_base = kMicroseconds;
  stream.avg_frame_rate = {video.rate.frames, video.rate.seconds};
  AVCodecParameters& picture = *stream.codecpar;
  const AVPixelFormat pixels = av_get_pix_fmt(kRawFormat);
  picture.codec_type = AVMEDIA_TYPE_VIDEO;
  picture.codec_id = AV_CODEC_ID_RAWVIDEO;
  picture.codec_tag = avcodec_pix_fmt_to_codec_tag(pixels);
  picture.format = pixels;
  picture.width = stamped_size_.width;
  picture.height = stamped_size_.height;
  if (!sound_) return;
  AVCodecParameters& sound = *new_stream(*muxer_).codecpar;
  sound.codec_type = AVMEDIA_TYPE_AUDIO;
  sound.codec_id = AV_CODEC_ID_PCM_F32LE;
  sound.sample_rate = kSampleRate;
  av_channel_layout_default(&sound.ch_layout, channels_);
}

void PlayStream::write(int stream, double time) {
  packet_->stream_index = stream;
  packet_->flags = AV_PKT_FLAG_KEY;
  packet_->pts = packet_->dts = std::llround(time / av_q2d(muxer_->streams[stream]->time_base));
  sink_.check(av_write_frame(muxer_.get(), packet_.get()), name_);
  av_packet_unref(packet_.get());
}

void PlayStream::write_picture() {
  const std::optional<RawFrame> raw = frames_.next_raw();
  pictures_done_ = !raw;
  if (!raw) return;
  const auto [width, height] = raw_size(raw->size, raw->has_alpha);
  const int row = 4 * width;
  av_check(av_new_packet(packet_.get(), row * (height + 1)), name_);
  std::memset(packet_->data, 0, row);
  const auto stamp = std::bit_cast<StampBytes>(Stamp{raw->time, number_});
  for (std::size_t k = 0; k < stamp.size(); ++k) packet_->data[4 * k] = stamp[k];
  av_image_copy_plane(packet_->data + row, row, raw->bytes, static_cast<int>(raw->stride), row, height);

  // mpv's audio-delay gives a lead too, but takes seconds to build it, and starts the sound early. Here times
  // are moved forward instead. mpv starts the sound at the first frame, so that one goes to the start however
  // early or late it is. The rest of the first kFrameLead are squeezed together, and so arrive in a burst.
  const double squeezed = start_ + 0.02 * (raw->time - start_);
  write_picture_at(picture_times_.empty()
                       ? start_
                       : std::max({raw->time - kFrameLead, squeezed, picture_times_.back() + 1e-4}));
}

void PlayStream::write_picture_at(double time) {
  picture_times_.push_back(time);
  if (picture_times_.size() > kPicturesAhead) picture_times_.pop_front();
  write(kPicture, time);
}

/// mpv would read all of a still's sound before it played any, in search of a second picture.
void PlayStream::write_blank() {
  constexpr double kInterval = 0.2;
  av_check(av_new_packet(packet_.get(), 4 * stamped_size_.width * stamped_size_.height), name_);
  std::memset(packet_->data, 0, packet_->size);
  write_picture_at(picture_times_.back() + kInterval);
}

/// Silence takes the place of sound that has ended or has not come, for as long as the picture lasts.
bool PlayStream::write_sound() {
  if (!sound_ || (ends_with_picture_ && pictures_done_ && sound_time() >= frames_.end_time())) return false;
  const std::span<const float> levels = sound_->read(samples_, kPacketSamples);
  if (levels.empty() && sound_time() >= frames_.end_time()) return false;
  const int count = levels.empty() ? kPacketSamples : static_cast<int>(levels.size()) / channels_;
  av_check(av_new_packet(packet_.get(), count * channels_ * static_cast<int>(sizeof(float))), name_);
  std::memset(packet_->data, 0, packet_->size);
  std::ranges::copy(levels, reinterpret_cast<float*>(packet_->data));
  write(kSound, sound_time());
  samples_ += count;
  return true;
}

std::size_t PlayStream::read(std::span<char> into, const Transport& now) {
  if (sent_ == bytes_.size()) {
    bytes_.clear();
    sent_ = 0;
  }
  frames_.hurry(now.frames_late);
  while (bytes_.empty()) {
    const bool has_pictures = still_ ? sound_.has_value() : !pictures_done_;
    const bool picture_due =
        has_pictures && !now.controls.hidden &&
        (picture_times_.size() < kPicturesAhead || picture_times_.front() < sound_time());
    const bool sound_due = sound_time() < now.time + kSoundAhead * now.controls.speed;
    if ((sound_due || !picture_due) && write_sound()) continue;
    if (still_ && picture_due) {
      write_blank();
      continue;
    }
    // Hidden pictures are decoded only to find out where they end.
    if (pictures_done_ || (now.controls.hidden && has_duration_)) return 0;
    write_picture();
  }
  const std::size_t count = bytes_.copy(into.data(), into.size(), sent_);
  sent_ += count;
  return count;
}

}  // namespace sandreel
