#include "media/frame_reader.hpp"

#include <algorithm>

#include "media/raw_picture.hpp"

namespace sandreel {

FrameReader::FrameReader(const Video& video, Size size, double start)
    : decoder_(video.bytes, video.picture_stream, start, {.x264_build = video.x264_build}),
      filters_(picture_filters(video, size)),
      interval_(video.rate.interval()) {}

std::optional<Frame> FrameReader::next() {
  while (!filters_.pull(*frame_)) {
    if (!decoder_.next(*frame_)) return std::nullopt;
    filters_.push(frame_.get());
  }
  const double expected = latest_time_ ? *latest_time_ + interval_ : 0;
  double time = frame_->pts == AV_NOPTS_VALUE ? expected : static_cast<double>(frame_->pts) * 1e-6;
  if (latest_time_ && time <= *latest_time_)
    time = *latest_time_ + 1e-3;  // Demuxer has removed the large jumps
  latest_time_ = time;
  end_time_ = time + std::max(static_cast<double>(duration_of(*frame_)) * 1e-6, interval_);

  return make_frame(time, {frame_->data[0], frame_->linesize[0], {frame_->width, frame_->height}});
}

}  // namespace sandreel
