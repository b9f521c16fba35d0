#include "media/samples.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "libav/feed.hpp"
#include "media/frame_reader.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr double kPixelsPerSample = 2.5e7;  // that may be decoded to come nearer to its time
constexpr double kStreamSeconds = 0.4;
constexpr double kUnknownSpacing = 1;  // seconds, in a video that does not say how long it is

/// Only the start of what must be waited for.
double seconds_to_sample(const Video& video, int count) {
  if (video.file.feed) return kStreamSeconds;
  const double whole = video.picture_duration.value_or(video.duration.value_or(count * kUnknownSpacing));
  const bool in_order = video.file.bytes->access() == ByteSource::Access::kInOrder;
  return in_order ? std::min(whole, count * kUnknownSpacing) : whole;
}

/// The seconds of a stream that may be read ahead. They must all be kept until they are shown.
double longest_blank_opening(const Video& video) {
  constexpr double kSeconds = 10;
  constexpr double kRawBytes = 150e6;
  const AVCodecParameters& coded = video.file.feed->parameters(video.picture_stream);
  if (coded.codec_id != AV_CODEC_ID_RAWVIDEO) return kSeconds;
  const int bytes =
      av_image_get_buffer_size(static_cast<AVPixelFormat>(coded.format), coded.width, coded.height, 1);
  return std::min(kSeconds, kRawBytes / bytes * video.rate.interval());
}

/// A stream's frames are passed over for as long as `too_early` says so.
void add_samples(const Video& video, int count, const FrameTest& too_early, std::vector<Frame>& frames) try {
  const Size size = analysis_size(video, 0);
  const double spacing = video.still ? 0 : seconds_to_sample(video, count) / count;
  const double budget = std::max(kPixelsPerSample / static_cast<double>(video.stored_size.area()), 2.0);
  FrameReader reader(video, size, 0, FrameReader::Seek::kKeyFrame);
  while (video.file.feed && frames.empty()) {
    const std::optional<Frame> frame = reader.next();
    if (!frame) return;
    if (!too_early(*frame) || frame->time > longest_blank_opening(video)) frames.push_back(*frame);
  }
  const double start = frames.empty() ? 0 : frames.front().time;
  for (int sample = count_of(frames); sample < count; ++sample) {
    const double from = start + (sample + 0.25) * spacing;
    const double reached = frames.empty() ? 0 : frames.back().time;
    if (video.duration && from > reached + budget * video.rate.interval() / 4) {
      FrameReader later(video, size, from + 0.7 * spacing, FrameReader::Seek::kKeyFrame);
      if (static_cast<double>(later.key_time().value_or(0)) * 1e-6 > reached) reader = std::move(later);
    }
    reader.skip(from, static_cast<int>(std::ceil(budget)) - 1);
    std::optional<Frame> frame = reader.next();
    if (!frame) return;
    frames.push_back(std::move(*frame));
  }
} catch (const Error&) {
  return;  // whoever reads that part of the video reports it
}

}  // namespace

std::vector<Frame> sample_frames(const Video& video, int count, double patience, const FrameTest& is_blank) {
  const double began = wall_time();
  const auto overdue = [&] {
    return !video.file.local() && !video.file.feed && wall_time() > began + patience;
  };
  const auto too_early = [&](const Frame& frame) {
    return is_blank(frame) && wall_time() < began + patience;
  };
  std::vector<Frame> frames;
  add_samples(for_reader(video, [&] { return video.file.cancelled() || overdue(); }), count, too_early,
              frames);
  if (!frames.empty() || !overdue()) return frames;
  Video first_picture = for_reader(video, video.file.cancelled);
  first_picture.still = true;
  add_samples(first_picture, 1, too_early, frames);
  return frames;
}

}  // namespace sandreel
