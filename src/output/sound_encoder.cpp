#include "output/sound_encoder.hpp"

#include "support/numeric.hpp"

namespace sandreel {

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

void SoundEncoder::write(std::span<const Sample> samples) {
  waiting_.insert(waiting_.end(), samples.begin(), samples.end());
  const std::size_t block = encoder_->frame_size;
  std::span<const Sample> left = waiting_;
  for (; left.size() >= block; left = left.subspan(block)) encode(left.first(block));
  waiting_.erase(waiting_.begin(), waiting_.end() - std::ssize(left));
}

void SoundEncoder::finish() {
  if (!waiting_.empty()) encode(waiting_);
  waiting_.clear();
  muxer_.encode(stream_, *encoder_, nullptr);
}

void SoundEncoder::encode(std::span<const Sample> samples) {
  constexpr std::string_view kFailure = "cannot make sound to encode";
  const AvFrame frame = new_frame();
  frame->format = encoder_->sample_fmt;
  frame->sample_rate = kSampleRate;
  frame->nb_samples = count_of(samples);
  frame->pts = encoded_;
  av_check(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout), kFailure);
  av_check(av_frame_get_buffer(frame.get(), 0), kFailure);
  const bool planar = encoder_->sample_fmt == AV_SAMPLE_FMT_FLTP;
  auto* left = reinterpret_cast<float*>(frame->data[0]);
  float* right = planar ? reinterpret_cast<float*>(frame->data[1]) : left + 1;
  for (std::size_t k = 0; k < samples.size(); ++k) {
    left[planar ? k : 2 * k] = samples[k].left;
    right[planar ? k : 2 * k] = samples[k].right;
  }
  encoded_ += frame->nb_samples;
  muxer_.encode(stream_, *encoder_, frame.get());
}

}  // namespace sandreel
