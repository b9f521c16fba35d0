#include "film/sound_track.hpp"

#include <algorithm>
#include <cmath>

#include "libav/demuxer.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

class CopiedSound final : public SoundTrack {
 public:
  CopiedSound(Muxer& muxer, const SoundSource& source, double start)
      : muxer_(muxer),
        demuxer_(source.file, source.stream, start),
        stream_(muxer.add_stream(demuxer_.parameters())),
        start_(std::llround(start * 1e6)) {
    // A decoder needs a packet before the first to start cleanly. MP4 can hide that before its start;
    // Matroska would delay the picture instead.
    const int warm_up = is_indexed(muxer.format()) ? 2 : 0;
    for (next(); waiting_ && start > 0 && packet_->pts + warm_up * packet_->duration < 0;) next();
  }

  void write_until(double seconds) override {
    for (; waiting_ && packet_->pts < std::llround(seconds * 1e6); next()) {
      if (packet_->pts <= latest_) continue;  // a muxer refuses timestamps that do not increase
      latest_ = packet_->dts = packet_->pts;
      muxer_.write(stream_, *packet_, kMicroseconds);
    }
  }

 private:
  void next() {
    do {
      waiting_ = demuxer_.read(*packet_);
    } while (waiting_ && packet_->pts == AV_NOPTS_VALUE);
    if (waiting_) packet_->pts -= start_;
  }

  Muxer& muxer_;
  Demuxer demuxer_;
  AvPacket packet_ = new_packet();

  int stream_;
  std::int64_t start_;
  std::int64_t latest_ = AV_NOPTS_VALUE;
  bool waiting_ = false;
};

class ConvertedSound final : public SoundTrack {
 public:
  ConvertedSound(Muxer& muxer, const SoundSource& source, double start, int bit_rate)
      : reader_(source, start), encoder_(muxer, bit_rate) {}

  void write_until(double seconds) override {
    const std::int64_t first = encoder_.position();
    encoder_.write(reader_.read(first, std::llround(seconds * kSampleRate) - first));
  }

  void finish() override { encoder_.finish(); }

 private:
  SoundReader reader_;
  SoundEncoder encoder_;
};

bool plays_everywhere(const AVCodecParameters& sound, FilmFormat format) {
  if (sound.ch_layout.nb_channels > 2 || sound.extradata_size == 0) return false;
  if (sound.codec_id == AV_CODEC_ID_AAC) return format != FilmFormat::kWebm;
  return !is_indexed(format) && (sound.codec_id == AV_CODEC_ID_OPUS || sound.codec_id == AV_CODEC_ID_VORBIS);
}

/// Copied packets would bring their damage along, and many players skip a gap, which puts the rest out of
/// step.
bool is_flawless(const SoundSource& source, double start, double length) {
  constexpr double kMaxLateness = 0.1;
  Decoder decoder(source.file, source.stream, start, {.threads = 1});
  const AvFrame frame = new_frame();
  const auto seconds = [&] { return static_cast<double>(frame->pts) * 1e-6; };
  if (!decoder.next(*frame) || seconds() > start + kMaxLateness) return false;
  while (decoder.flawless() && seconds() < start + length && decoder.next(*frame)) continue;
  return decoder.flawless();
}

}  // namespace

SoundEncoder::SoundEncoder(Muxer& muxer, int bit_rate) : muxer_(muxer) {
  const bool opus = muxer.format() == FilmFormat::kWebm;
  encoder_ = opus ? new_encoder(AV_CODEC_ID_OPUS, "libopus") : new_encoder(AV_CODEC_ID_AAC, "aac");
  encoder_->sample_fmt = opus ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
  encoder_->sample_rate = kSampleRate;
  encoder_->bit_rate = bit_rate;
  encoder_->time_base = {1, kSampleRate};
  av_channel_layout_default(&encoder_->ch_layout, 2);
  stream_ = muxer.add_stream(*encoder_);
}

void SoundEncoder::write(std::span<const float> levels) {
  waiting_.insert(waiting_.end(), levels.begin(), levels.end());
  const std::size_t block = 2 * encoder_->frame_size;
  std::span<const float> left = waiting_;
  for (; left.size() >= block; left = left.subspan(block)) encode(left.first(block));
  waiting_.erase(waiting_.begin(), waiting_.end() - std::ssize(left));
}

void SoundEncoder::finish() {
  if (!waiting_.empty()) encode(waiting_);
  waiting_.clear();
  muxer_.encode(stream_, *encoder_, nullptr);
}

void SoundEncoder::encode(std::span<const float> levels) {
  constexpr std::string_view kFailure = "cannot make sound to encode";
  const AvFrame frame = new_frame();
  frame->format = encoder_->sample_fmt;
  frame->sample_rate = kSampleRate;
  frame->nb_samples = count_of(levels) / 2;
  frame->pts = encoded_;
  av_check(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout), kFailure);
  av_check(av_frame_get_buffer(frame.get(), 0), kFailure);
  const bool planar = encoder_->sample_fmt == AV_SAMPLE_FMT_FLTP;
  for (std::size_t k = 0; k < levels.size(); ++k)
    reinterpret_cast<float*>(frame->data[planar ? k % 2 : 0])[planar ? k / 2 : k] = levels[k];
  encoded_ += frame->nb_samples;
  muxer_.encode(stream_, *encoder_, frame.get());
}

std::unique_ptr<SoundTrack> original_sound(Muxer& muxer, const SoundSource& source, double start,
                                           double length, std::optional<int> max_bit_rate) {
  const Demuxer demuxer(source.file, source.stream, 0);
  const AVCodecParameters& sound = demuxer.parameters();
  const bool small_enough = !max_bit_rate || (sound.bit_rate > 0 && sound.bit_rate <= *max_bit_rate);
  // To find out if it is flawless, all of it would have to be fetched first.
  if (source.file.local() && small_enough && plays_everywhere(sound, muxer.format()) &&
      is_flawless(source, start, length))
    return std::make_unique<CopiedSound>(muxer, source, start);
  return std::make_unique<ConvertedSound>(muxer, source, start, max_bit_rate.value_or(kSoundBitRate));
}

}  // namespace sandreel
