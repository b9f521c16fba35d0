#include "media/samples.hpp"

#include <algorithm>
#include <memory>

#include "libav/decoder.hpp"
#include "libav/download.hpp"
#include "libav/filter_graph.hpp"
#include "media/raw_picture.hpp"
#include "support/error.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr double kPixelsPerSample = 2.5e7;  // that may be decoded to come nearer to its time
constexpr double kStreamSeconds = 0.4;
constexpr double kUnknownSpacing = 1;  // seconds, in a video that does not say how long it is

/// Decodes on from a key frame.
struct Cursor {
  Cursor(const Video& video, Size size, double start)
      : decoder(video.file, video.picture_stream, start,
                {.x264_build = video.x264_build, .drawing_size = size}) {}

  bool advance(double interval) {
    if (!decoder.next(*frame)) return false;
    time = frame->pts == AV_NOPTS_VALUE ? time + interval : static_cast<double>(frame->pts) * 1e-6;
    return true;
  }

  Decoder decoder;
  AvFrame frame = new_frame();
  double time = 0;
};

/// Only the start of what must be waited for.
double seconds_to_sample(const Video& video, int count) {
  if (video.file.feed) return kStreamSeconds;
  const double whole = video.picture_duration.value_or(video.duration.value_or(count * kUnknownSpacing));
  const bool in_order = video.file.download && !video.file.download->seekable();
  return in_order ? std::min(whole, count * kUnknownSpacing) : whole;
}

void add_samples(const Video& video, int count, std::vector<Frame>& frames) {
  const Size size = analysis_size(video, 0);
  FilterGraph filters(picture_filters(video, size));
  const AvFrame filtered = new_frame();
  const double interval = video.rate.interval();
  const double spacing = seconds_to_sample(video, count) / count;
  const double budget = std::max(kPixelsPerSample / static_cast<double>(video.stored_size.area()), 2.0);
  auto cursor = std::make_unique<Cursor>(video, size, 0);
  for (int sample = 0; sample < (video.still ? 1 : count); ++sample) {
    const double from = video.still ? 0 : (sample + 0.25) * spacing;
    if (video.timed_packets && video.duration && from > cursor->time + budget * interval / 4) {
      auto later = std::make_unique<Cursor>(video, size, from + 0.7 * spacing);
      const std::optional<Demuxer::Entry> entry = later->decoder.entry();
      if (entry && static_cast<double>(entry->key) * 1e-6 > cursor->time) cursor = std::move(later);
    }
    int decoded = 0;
    do {
      if (!cursor->advance(interval)) return;
    } while (cursor->time < from && ++decoded < budget);
    cursor->frame->pts = sample;
    filters.push(cursor->frame.get());
    if (!filters.pull(*filtered)) return;
    frames.push_back(make_frame(
        cursor->time, {filtered->data[0], filtered->linesize[0], size, video.corrections.has_shape}));
  }
}

void add_readable_samples(const Video& video, int count, std::vector<Frame>& frames) {
  try {
    add_samples(video, count, frames);
  } catch (const Error&) {
    return;  // whoever reads that part of the video reports it
  }
}

}  // namespace

std::vector<Frame> sample_frames(const Video& video, int count, double patience) {
  const double began = wall_time();
  const auto overdue = [&] { return video.file.download && wall_time() > began + patience; };
  std::vector<Frame> frames;
  add_readable_samples(for_reader(video, [&] { return video.file.cancelled() || overdue(); }), count, frames);
  if (!frames.empty() || !overdue()) return frames;
  Video first_picture = for_reader(video, video.file.cancelled);
  first_picture.still = true;
  add_readable_samples(first_picture, 1, frames);
  return frames;
}

}  // namespace sandreel
