#include "output/sound_track.hpp"

#include <fmt/core.h>

#include <cmath>

#include "libav/demuxer.hpp"
#include "libav/filter_graph.hpp"

namespace sandreel {
namespace {

class CopiedSound final : public SoundTrack {
 public:
  CopiedSound(Muxer& muxer, const SoundSource& source)
      : muxer_(muxer),
        demuxer_(source.bytes),
        source_stream_(source.stream),
        stream_(muxer.add_stream(*demuxer_.format().streams[source.stream]->codecpar)),
        waiting_(demuxer_.read(source.stream, *packet_)) {}

  void write_until(double seconds) override {
    for (; waiting_ && packet_->pts < std::llround(seconds * 1e6);
         waiting_ = demuxer_.read(source_stream_, *packet_)) {
      if (packet_->pts <= latest_) continue;  // a muxer refuses time that stands still or runs back
      latest_ = packet_->dts = packet_->pts;
      muxer_.write(stream_, *packet_, kMicroseconds);
    }
  }

 private:
  Muxer& muxer_;
  Demuxer demuxer_;
  AvPacket packet_ = new_packet();
  int source_stream_;
  int stream_;
  bool waiting_;
  std::int64_t latest_ = AV_NOPTS_VALUE;
};

class ConvertedSound final : public SoundTrack {
 public:
  ConvertedSound(Muxer& muxer, const SoundSource& source)
      : muxer_(muxer),
        decoder_(source.bytes, source.stream, source.start),
        start_(std::llround(source.start * 1e6)) {
    encoder_->sample_rate = kRate;
    encoder_->sample_fmt = AV_SAMPLE_FMT_FLTP;
    encoder_->bit_rate = 192000;
    encoder_->time_base = {1, kRate};
    av_channel_layout_default(&encoder_->ch_layout, 2);
    stream_ = muxer.add_stream(*encoder_);
  }

  void write_until(double seconds) override {
    while (static_cast<double>(samples_) < seconds * kRate && next_frame()) {
      frame_->pts = samples_;
      samples_ += frame_->nb_samples;
      muxer_.encode(stream_, *encoder_, frame_.get());
    }
  }

  void finish() override { muxer_.encode(stream_, *encoder_, nullptr); }

 private:
  static constexpr int kRate = 48000;

  bool next_frame() {
    while (!filters_.pull(*frame_)) {
      if (ended_) return false;
      ended_ = !decoder_.next(*frame_);
      if (!ended_ && frame_->pts != AV_NOPTS_VALUE) {
        frame_->pts -= start_;
        // The filters start again if the format changes, and must then count from here.
        if (filters_.restarts_for(*frame_)) filtered_from_ = av_rescale(samples_, 1000000, kRate);
        frame_->pts -= filtered_from_;
        if (frame_->pts + av_rescale(frame_->nb_samples, 1000000, frame_->sample_rate) <= 0) continue;
      }
      filters_.push(ended_ ? nullptr : frame_.get());
    }
    return true;
  }

  Muxer& muxer_;
  Decoder decoder_;
  // first_pts=0 cuts off what lies before the start, and async fills gaps with silence.
  FilterGraph filters_{fmt::format(
      "aresample={}:async=1:first_pts=0,aformat=sample_fmts=fltp:channel_layouts=stereo,asetnsamples=1024",
      kRate)};
  AvCodec encoder_ = new_encoder(AV_CODEC_ID_AAC);
  AvFrame frame_ = new_frame();
  std::int64_t start_;
  std::int64_t filtered_from_ = 0;
  std::int64_t samples_ = 0;
  int stream_ = 0;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<SoundTrack> add_sound_track(Muxer& muxer, const SoundSource& source) {
  const Demuxer demuxer(source.bytes);
  const AVCodecParameters& sound = *demuxer.format().streams[source.stream]->codecpar;
  const bool plain =
      sound.codec_id == AV_CODEC_ID_AAC && sound.ch_layout.nb_channels <= 2 && sound.extradata_size > 0;
  if (plain && source.start == 0) return std::make_unique<CopiedSound>(muxer, source);
  return std::make_unique<ConvertedSound>(muxer, source);
}

}  // namespace sandreel
