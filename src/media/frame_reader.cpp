#include "media/frame_reader.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <utility>

#include "support/error.hpp"

namespace sandreel {
namespace {

static_assert(std::endian::native == std::endian::little, "a raw pixel is read as one word");

/// Of each byte.
std::uint32_t mean(std::uint32_t first, std::uint32_t second) {
  return (first | second) - ((first ^ second) >> 1U & 0x7F7F7F7FU);
}

/// A picture may well have an alpha channel and be opaque all over, or all but its corners.
bool shows_through(const GreyPicture& opacity) {
  const std::ptrdiff_t clear =
      std::ranges::count_if(opacity.pixels, [](std::uint8_t level) { return level < 128; });
  return 50 * clear >= std::ssize(opacity.pixels);
}

}  // namespace

Frame make_frame(const RawFrame& raw) {
  assert(raw.size.width % 2 == 0 && raw.size.height % 2 == 0);
  const auto row = [&](int y) { return reinterpret_cast<const std::uint32_t*>(raw.bytes + y * raw.stride); };
  const auto [width, height] = raw.size;
  const auto grey_from = [&](int top) {
    auto grey = std::make_shared<GreyPicture>(raw.size);
    for (int y = 0; y < raw.size.height; ++y)
      std::transform(row(top + y), row(top + y) + raw.size.width, grey->row(y),
                     [](std::uint32_t pixel) { return brightness_of(pixel); });
    return grey;
  };
  auto colour = std::make_shared<ColourPicture>(Size{width / 2, height / 2});
  for (int y = 0; y < height / 2; ++y) {
    const std::uint32_t* above = row(2 * y);
    const std::uint32_t* below = row(2 * y + 1);
    std::uint32_t* out = colour->row(y);
    for (std::ptrdiff_t x = 0; x < width / 2; ++x)
      out[x] = mean(mean(above[2 * x], above[2 * x + 1]), mean(below[2 * x], below[2 * x + 1])) | 0xFF000000U;
  }
  const std::shared_ptr<const GreyPicture> opacity = raw.has_alpha ? grey_from(height) : nullptr;
  return {raw.time, grey_from(0), std::move(colour), opacity && shows_through(*opacity) ? opacity : nullptr};
}

FrameReader::FrameReader(const Video& video, Size size, double start, Seek seek)
    : filters_(scale_and_correct(video.corrections, video.stored_size, size)),
      size_(size),
      has_alpha_(video.corrections.transparent),
      profile_(video.corrections.profile),
      still_(video.still),
      interval_(video.rate.interval()) {
  // A key frame may be damaged, or be one after which the picture takes a while to become whole.
  for (double from = still_ ? 0 : start + kSameTime, back = 1;; from = start - back, back *= 4) {
    decoder_ =
        std::make_unique<Decoder>(video.file, video.picture_stream, start > 0 ? from : 0,
                                  DecoderSettings{.x264_build = video.x264_build, .drawing_size = size});
    if (video.alpha_stream >= 0)
      alpha_ = std::make_unique<AlphaTrack>(video.file, video.alpha_stream,
                                            static_cast<double>(key_time().value_or(0)) * 1e-6);
    if (seek == Seek::kKeyFrame) return;
    decoded_time_.reset();
    ahead_.clear();
    while (decode() && ahead_.back().time <= start + kSameTime)
      ahead_.erase(ahead_.begin(), ahead_.end() - 1);
    const bool covers_start = !ahead_.empty() && ahead_.front().time <= start + kSameTime;
    if (covers_start || !key_time()) break;
  }
  if (ahead_.empty()) throw file_error(video.file.name(), "is damaged: no picture in it can be read");
}

bool FrameReader::decode() {
  AvFrame frame = new_frame();
  if ((still_ && decoded_time_) || !decoder_->next(*frame)) return false;
  const double expected = decoded_time_ ? *decoded_time_ + interval_ : 0;
  double time = frame->pts == AV_NOPTS_VALUE ? expected : static_cast<double>(frame->pts) * 1e-6;
  if (decoded_time_ && time <= *decoded_time_)
    time = *decoded_time_ + 1e-3;  // Demuxer has removed the large jumps
  decoded_time_ = time;
  ahead_.push_back({std::move(frame), time});
  return true;
}

void FrameReader::skip(double time, int most) {
  for (; most > 0 && (!ahead_.empty() || decode()) && ahead_.front().time < time; --most) ahead_.pop_front();
}

std::optional<RawFrame> FrameReader::next_raw() {
  if (ahead_.empty() && !decode()) return std::nullopt;
  const auto [frame, time] = std::move(ahead_.front());
  ahead_.pop_front();
  end_time_ = time + std::max(static_cast<double>(duration_of(*frame)) * 1e-6, interval_);
  frame->pts = std::llround(time * 1e6);
  if (alpha_) alpha_->add_to(*frame);
  filters_.apply(*frame, *filtered_);
  if (profile_) {
    av_check(av_frame_make_writable(filtered_.get()), "cannot copy a picture");
    profile_.to_srgb(filtered_->data[0], filtered_->linesize[0], size_);
  }
  assert((Size{filtered_->width, filtered_->height} == raw_size(size_, has_alpha_)));
  return RawFrame{time, filtered_->data[0], filtered_->linesize[0], size_, has_alpha_};
}

std::optional<Frame> FrameReader::next() {
  const std::optional<RawFrame> raw = next_raw();
  return raw ? std::optional(make_frame(*raw)) : std::nullopt;
}

}  // namespace sandreel
