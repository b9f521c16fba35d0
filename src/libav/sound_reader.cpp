#include "libav/sound_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <iterator>

namespace sandreel {
namespace {

std::string filters_for(double speed, int channels) {
  // first_pts=0 cuts off what lies before the start, and async fills gaps with silence. Without
  // rematrix_maxval, channels that are mixed down add up to more than full scale.
  std::string filters = fmt::format(
      "aresample={}:async=1:min_hard_comp=0.02:first_pts=0:rematrix_maxval=1,"
      "aformat=sample_fmts=flt:channel_layouts={}c",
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

bool SoundReader::feed_filters() {
  if (ended_) return false;
  const bool decoded = decoder_.next(*frame_);
  if (!decoded && starved()) return false;
  ended_ = !decoded;
  if (!ended_ && frame_->pts != AV_NOPTS_VALUE) {
    // The filters start again if the format changes, and must then count from here.
    if (filters_.restarts_for(*frame_))
      origin_ = start_ + std::llround(static_cast<double>(decoded_) * speed_ * 1e6 / kSampleRate);
    frame_->pts -= origin_;
    if (frame_->pts + av_rescale(frame_->nb_samples, 1000000, frame_->sample_rate) <= 0) return true;
  }
  filters_.push(ended_ ? nullptr : frame_.get());
  return true;
}

bool SoundReader::decode() {
  while (!filters_.pull(*frame_)) {
    if (!feed_filters()) return false;
  }
  const std::span levels(reinterpret_cast<const float*>(frame_->data[0]),
                         static_cast<std::size_t>(frame_->nb_samples) * channels_);
  std::ranges::transform(levels, std::back_inserter(levels_), sanitised);
  decoded_ += frame_->nb_samples;
  return true;
}

std::span<const float> SoundReader::read(std::int64_t first, std::int64_t count) {
  constexpr std::int64_t kKept = kSampleRate / 2;
  assert(first >= earliest() && count >= 0);
  do {
    const std::int64_t old = std::min(first - kKept, decoded_) - earliest();
    if (old >= kKept) levels_.erase(levels_.begin(), levels_.begin() + old * channels_);
  } while (decoded_ < first + count && decode());
  const auto place = [this](std::int64_t sample) {
    return (std::min(sample, decoded_) - earliest()) * channels_;
  };
  return {levels_.begin() + place(first), levels_.begin() + place(first + count)};
}

}  // namespace sandreel
