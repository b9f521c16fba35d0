#include "libav/sound_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace sandreel {
namespace {

std::string filters_for(double speed, int channels) {
  // first_pts=0 cuts off what lies before the start, and async fills gaps with silence.
  std::string filters = fmt::format(
      "aresample={}:async=1:min_hard_comp=0.02:first_pts=0,aformat=sample_fmts=flt:channel_layouts={}c",
      kSampleRate, channels);
  if (speed < 0.5) {  // the minimum of one atempo filter
    filters += ",atempo=0.5";
    speed *= 2;
  }
  if (speed != 1) filters += fmt::format(",atempo={:.6f}", speed);
  return filters;
}

/// A damaged file may decode to levels that are enormous or not finite, which an encoder refuses.
float sanitised(float level) { return std::abs(level) < 16 ? level : 0; }

}  // namespace

SoundReader::SoundReader(const SoundSource& source, double start, double speed, int channels)
    : decoder_(source.file, source.stream, start, {.threads = 1}),
      filters_(filters_for(speed, channels)),
      channels_(channels),
      speed_(speed),
      start_(std::llround(start * 1e6)) {}

bool SoundReader::feed() {
  if (ended_) return false;
  const bool decoded = decoder_.next(*frame_);
  if (!decoded && starved()) return false;
  ended_ = !decoded;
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

std::span<const float> SoundReader::next() {
  while (!filters_.pull(*frame_)) {
    if (!feed()) return {};
  }
  av_check(av_frame_make_writable(frame_.get()), "cannot convert the sound");
  const std::span levels(reinterpret_cast<float*>(frame_->data[0]),
                         static_cast<std::size_t>(frame_->nb_samples) * channels_);
  std::ranges::transform(levels, levels.begin(), sanitised);
  samples_ += frame_->nb_samples;
  return levels;
}

bool SoundReader::read(std::vector<Sample>& samples) {
  assert(channels_ == 2);
  const std::span<const float> levels = next();
  for (std::size_t k = 0; k < levels.size(); k += 2) samples.push_back({levels[k], levels[k + 1]});
  return !levels.empty();
}

}  // namespace sandreel
