#include "media/frame_reader.hpp"

#include <algorithm>

namespace sandreel {

FrameReader::FrameReader(const Video& video, Size size, double start)
    : decoder_(video.bytes, video.picture_stream, start),
      filters_(grey_filters(video, size)),
      interval_(video.rate.interval()) {}

std::optional<Frame> FrameReader::next() {
  while (!filters_.pull(*frame_)) {
    if (!decoder_.next(*frame_)) return std::nullopt;
    filters_.push(frame_.get());
  }
  const double expected = latest_time_ ? *latest_time_ + interval_ : 0;
  double time = frame_->pts == AV_NOPTS_VALUE ? expected : static_cast<double>(frame_->pts) * 1e-6 + jump_;
  if (latest_time_ && time <= *latest_time_) {
    if (time < *latest_time_ - 1) jump_ += expected - time;
    time = time < *latest_time_ - 1 ? expected : *latest_time_ + 1e-3;
  }
  latest_time_ = time;
  end_time_ = time + std::max(static_cast<double>(frame_->pkt_duration) * 1e-6, interval_);

  auto picture = std::make_shared<GreyPicture>(Size{frame_->width, frame_->height});
  for (int y = 0; y < frame_->height; ++y) {
    std::copy_n(frame_->data[0] + std::ptrdiff_t{y} * frame_->linesize[0], frame_->width, picture->row(y));
  }
  return Frame{time, std::move(picture)};
}

}  // namespace sandreel
