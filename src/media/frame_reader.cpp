#include "media/frame_reader.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "support/error.hpp"

namespace sandreel {

FrameReader::FrameReader(const Video& video, Size size, double start)
    : filters_(picture_filters(video, size)),
      size_(size),
      has_shape_(video.corrections.has_shape),
      still_(video.still),
      interval_(video.rate.interval()) {
  // A key frame may be damaged, or be one after which the picture takes a while to become whole.
  for (double from = still_ ? 0 : start + kSameTime, back = 1;; from = start - back, back *= 4) {
    decoder_ =
        std::make_unique<Decoder>(video.file, video.picture_stream, start > 0 ? from : 0,
                                  DecoderSettings{.x264_build = video.x264_build, .drawing_size = size});
    decoded_time_.reset();
    ahead_.clear();
    skip_to(start);
    const bool covers_start = !ahead_.empty() && ahead_.front().time <= start + kSameTime;
    if (covers_start || !decoder_->entry()) return;
  }
}

std::optional<FrameReader::Decoded> FrameReader::decode() {
  AvFrame frame = new_frame();
  if ((still_ && decoded_time_) || !decoder_->next(*frame)) return std::nullopt;
  const double expected = decoded_time_ ? *decoded_time_ + interval_ : 0;
  double time = frame->pts == AV_NOPTS_VALUE ? expected : static_cast<double>(frame->pts) * 1e-6;
  if (decoded_time_ && time <= *decoded_time_)
    time = *decoded_time_ + 1e-3;  // Demuxer has removed the large jumps
  decoded_time_ = time;
  return Decoded{std::move(frame), time};
}

/// The frames before the one that is shown at `start` are not worth filtering.
void FrameReader::skip_to(double start) {
  while (std::optional<Decoded> decoded = decode()) {
    const bool later = decoded->time > start + kSameTime;
    if (!later) ahead_.clear();
    ahead_.push_back(std::move(*decoded));
    if (later) return;
  }
}

std::optional<std::pair<double, RawPicture>> FrameReader::next_raw() {
  if (ahead_.empty()) {
    std::optional<Decoded> decoded = decode();
    if (!decoded) return std::nullopt;
    ahead_.push_back(std::move(*decoded));
  }
  const auto [frame, time] = std::move(ahead_.front());
  ahead_.pop_front();
  end_time_ = time + std::max(static_cast<double>(duration_of(*frame)) * 1e-6, interval_);
  frame->pts = std::llround(time * 1e6);
  filters_.push(frame.get());
  if (!filters_.pull(*filtered_)) throw Error("cannot convert the video's frames");
  assert((Size{filtered_->width, filtered_->height} == raw_size(size_, has_shape_)));
  return {{time, {filtered_->data[0], filtered_->linesize[0], size_, has_shape_}}};
}

std::optional<Frame> FrameReader::next() {
  const std::optional<std::pair<double, RawPicture>> raw = next_raw();
  if (!raw) return std::nullopt;
  return make_frame(raw->first, raw->second);
}

}  // namespace sandreel
