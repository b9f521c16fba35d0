#include "libav/sound_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace sandreel {
namespace {

std::string filters_for(double speed) {
  // first_pts=0 cuts off what lies before the start, and async fills gaps with silence.
  std::string filters = fmt::format(
      "aresample={}:async=1:first_pts=0,aformat=sample_fmts=flt:channel_layouts=stereo", kSampleRate);
  if (speed < 0.5) {  // the minimum of one atempo filter
    filters += ",atempo=0.5";
    speed *= 2;
  }
  if (speed != 1) filters += fmt::format(",atempo={:.6f}", speed);
  return filters;
}

/// A damaged file may decode to levels that are enormous or not finite, which an encoder refuses.
Sample sanitised(Sample sample) {
  const auto sanitise = [](float level) { return std::abs(level) < 16 ? level : 0; };
  return {sanitise(sample.left), sanitise(sample.right)};
}

}  // namespace

SoundReader::SoundReader(const SoundSource& source, double start, double speed)
    : decoder_(source.bytes, source.stream, start, {.threads = 1}),
      filters_(filters_for(speed)),
      speed_(speed),
      start_(std::llround(start * 1e6)) {}

bool SoundReader::feed() {
  if (ended_) return false;
  ended_ = !decoder_.next(*frame_);
  if (!ended_ && frame_->pts != AV_NOPTS_VALUE) {
    // The filters start again if the format changes, and must then count from here.
    if (filters_.restarts_for(*frame_))
      origin_ = start_ + std::llround(static_cast<double>(samples_) * speed_ * 1e6 / kSampleRate);
    frame_->pts -= origin_;
    if (frame_->pts + av_rescale(frame_->nb_samples, 1000000, frame_->sample_rate) <= 0) return true;
  }
  filters_.push(ended_ ? nullptr : frame_.get());
  return true;
}

bool SoundReader::read(std::vector<Sample>& samples) {
  while (!filters_.pull(*frame_)) {
    if (!feed()) return false;
  }
  const auto* first = reinterpret_cast<const Sample*>(frame_->data[0]);
  std::transform(first, first + frame_->nb_samples, std::back_inserter(samples), sanitised);
  samples_ += frame_->nb_samples;
  return true;
}

}  // namespace sandreel
