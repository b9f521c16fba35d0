#include "libav/timeline.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <new>
#include <string_view>

#include "libav/container.hpp"

namespace sandreel {
namespace {

using Mark = Timeline::Mark;

// Microseconds. A shorter step ahead is a gap, as in a slide show or where a broadcast was lost.
constexpr std::int64_t kMaxStepBack = 300000;
constexpr std::int64_t kMaxStepAhead = 30000000;
constexpr std::int64_t kMarkInterval = 250000;
constexpr std::int64_t kNearJoin = 3000000;

constexpr int kSamples = 64;
constexpr double kCloseSamples = 1e6;  // microseconds
constexpr double kMaxThinning = 4;     // of the bit rate between two samples, against the median

/// Follows the pictures of an MPEG stream in the order of the file.
class StreamScan {
 public:
  StreamScan(Container& container, int stream, std::int64_t max_bytes)
      : container_(container), max_bytes_(max_bytes), timeline_{stream, {}, {}, {}, 0} {}

  Timeline run(std::int64_t size) {
    const std::vector<Mark> samples = size > max_bytes_ ? take_samples(size) : std::vector<Mark>();
    if (samples.empty()) {
      follow(0, size);
      return timeline_;
    }
    follow(0, samples.front().position);
    for (std::size_t k = 1; k < samples.size(); ++k) cover(samples[k - 1], samples[k], k == 1);
    follow(samples.back().position, size);
    return timeline_;
  }

 private:
  bool next_picture() {
    while (container_.read(*packet_)) {
      if (packet_->stream_index == timeline_.stream && packet_->dts != AV_NOPTS_VALUE) return true;
    }
    return false;
  }

  /// The first picture after a position, with its own timestamp.
  std::optional<Mark> probe(std::int64_t position) {
    container_.seek_bytes(position);
    while (next_picture()) {
      if (packet_->pos >= 0) return Mark{packet_->pos, packet_->dts};
    }
    return std::nullopt;
  }

  std::vector<Mark> take_samples(std::int64_t size) {
    std::vector<Mark> samples;
    std::vector<double> rates;
    for (int k = 0; k <= kSamples; ++k) {
      const std::optional<Mark> sample = probe((size - max_bytes_ / kSamples) * k / kSamples);
      if (!sample || (!samples.empty() && sample->position <= samples.back().position)) continue;
      // Over a short way, since a long one may cross joins.
      const std::optional<Mark> next = probe(sample->position + max_bytes_ / kSamples / 2);
      if (next && next->position > sample->position) rates.push_back(time_per_byte(*sample, *next));
      samples.push_back(*sample);
    }
    std::ranges::sort(rates);
    usual_time_per_byte_ = rates.empty() ? 0 : rates[rates.size() / 2];
    return samples;
  }

  static double time_per_byte(Mark from, Mark to) {
    return static_cast<double>(to.time - from.time) / static_cast<double>(to.position - from.position);
  }

  /// Halves the stretch between two samples until it looks continuous, or is short enough to be read.
  /// It may look so and hold whole clips that are shorter than it. Such a clip is the first, or follows a
  /// join that shows, so samples there are close.
  void cover(Mark from, Mark to, bool first) {
    for (std::vector<Mark> ends{to}; !ends.empty();) {
      const Mark end = ends.back();
      const double pace = time_per_byte(from, end);
      const bool close =
          static_cast<double>(end.position - from.position) * usual_time_per_byte_ < kCloseSamples;
      const bool trusted = close || (!first && timeline_.parts.size() == 1);
      if (trusted && pace > 0 && pace < kMaxThinning * usual_time_per_byte_ && !timeline_.parts.empty()) {
        expected_ = end.time;
        add_mark({end.position, end.time + timeline_.parts.back().shift});
      } else {
        const bool narrow = end.position - from.position <= max_bytes_ / kSamples;
        const std::optional<Mark> middle = narrow ? std::nullopt : probe((from.position + end.position) / 2);
        if (middle && middle->position > from.position && middle->position < end.position) {
          ends.push_back(*middle);
          continue;
        }
        follow(from.position, end.position);
      }
      from = end;
      ends.pop_back();
    }
  }

  /// Reads the pictures between two positions, both included.
  void follow(std::int64_t from, std::int64_t to) {
    container_.seek_bytes(from);
    for (std::int64_t position = from; next_picture();) {
      position = std::max(position, packet_->pos);
      if (position > to) return;
      take(position);
      if (position == to) return;
    }
  }

  void take(std::int64_t position) {
    const std::int64_t shown = packet_->pts == AV_NOPTS_VALUE ? packet_->dts + delay_ : packet_->pts;
    const std::int64_t step = packet_->dts - expected_;
    if (timeline_.parts.empty() || step < -kMaxStepBack || step > kMaxStepAhead) {
      const std::int64_t shift = timeline_.parts.empty() ? 0 : timeline_.end - shown;
      timeline_.parts.push_back({{position, packet_->dts + shift}, shift});
      delay_ = shown - packet_->dts;
    }
    const std::int64_t shift = timeline_.parts.back().shift;
    expected_ = packet_->dts + packet_->duration;
    timeline_.end = std::max(timeline_.end, shown + packet_->duration + shift);
    add_mark({position, packet_->dts + shift});
  }

  void add_mark(Mark mark) {
    std::vector<Mark>& marks = timeline_.marks;
    if (marks.empty() ||
        (mark.time > marks.back().time + kMarkInterval && mark.position > marks.back().position))
      marks.push_back(mark);
  }

  Container& container_;
  std::int64_t max_bytes_;
  Timeline timeline_;
  AvPacket packet_ = new_packet();
  double usual_time_per_byte_ = 0;
  std::int64_t expected_ = 0;  ///< The next picture's own timestamp.
  std::int64_t delay_ = 0;     ///< From decoding to showing, at the start of this part.
};

/// H.264 and HEVC number their pictures in the order of showing, from each point where decoding can start
/// afresh.
class PictureOrder {
 public:
  explicit PictureOrder(AVCodecID codec)
      : parser_(av_parser_init(codec)), codec_(avcodec_alloc_context3(nullptr)) {
    if (!parser_ || !codec_) throw std::bad_alloc();
    codec_->codec_id = codec;
    parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
  }

  void add(const AVPacket& packet, std::int64_t duration) {
    std::uint8_t* frame = nullptr;
    int size = 0;
    av_parser_parse2(parser_.get(), codec_.get(), &frame, &size, packet.data, packet.size, AV_NOPTS_VALUE,
                     AV_NOPTS_VALUE, -1);
    const int number = parser_->output_picture_number;
    if ((packet.flags & AV_PKT_FLAG_KEY) != 0 && number <= highest_) {
      ++run_;
      highest_ = number;
    }
    highest_ = std::max(highest_, number);
    pictures_.push_back({{run_, number}, pictures_.size(), duration});
  }

  void fill(Timeline& timeline) {
    std::ranges::stable_sort(pictures_, {}, &Entry::order);
    timeline.packet_times.resize(pictures_.size());
    for (const Entry& picture : pictures_) {
      timeline.packet_times[picture.packet] = timeline.end;
      timeline.end += picture.duration;
    }
  }

 private:
  struct Entry {
    std::pair<long, int> order;
    std::size_t packet;
    std::int64_t duration;
  };

  Owned<AVCodecParserContext, av_parser_close> parser_;
  AvCodec codec_;
  std::vector<Entry> pictures_;
  long run_ = 0;
  int highest_ = std::numeric_limits<int>::min();
};

Timeline scan_bare(Container& container, int stream) {
  Timeline timeline{stream, {}, {}, {}, 0};
  AVStream* pictures = container.format().streams[stream];
  const AVCodecID codec = pictures->codecpar->codec_id;
  const AvPacket packet = new_packet();
  if (codec != AV_CODEC_ID_H264 && codec != AV_CODEC_ID_HEVC) {
    while (container.read(*packet))
      timeline.end = std::max(timeline.end, std::max(packet->pts, packet->dts) + packet->duration);
    return timeline;
  }
  const AVRational rate = av_guess_frame_rate(&container.format(), pictures, nullptr);
  const std::int64_t interval =
      av_rescale_q(1, rate.num > 0 ? av_inv_q(rate) : AVRational{1, 25}, kMicroseconds);
  PictureOrder order(codec);
  // A field that has a packet to itself lasts half as long.
  while (container.read(*packet))
    order.add(*packet, 4 * packet->duration / interval == 2 ? interval / 2 : interval);
  order.fill(timeline);
  return timeline;
}

}  // namespace

std::int64_t Timeline::shift_for(int packet_stream, std::int64_t position, std::int64_t timestamp) const {
  if (parts.empty()) return 0;
  assert(!marks.empty());
  const auto after = std::ranges::upper_bound(parts.begin() + 1, parts.end(), position, {},
                                              [](const Part& part) { return part.start.position; });
  const Part& own = after[-1];
  if (packet_stream == stream) return own.shift;

  // Sound is stored a little before or after its picture, so near a join it may be of the other part.
  const std::int64_t here =
      std::ranges::upper_bound(marks.begin() + 1, marks.end(), position, {}, &Mark::position)[-1].time;
  const auto miss = [&](const Part& part) { return std::abs(timestamp + part.shift - here); };
  const auto fits_better = [&](const Part& other) {
    return miss(other) < kNearJoin && miss(other) + kMaxStepBack < miss(own);
  };
  if (after != parts.end() && after->start.time < here + kNearJoin && fits_better(*after))
    return after->shift;
  if (&own != &parts.front() && own.start.time > here - kNearJoin && fits_better(after[-2]))
    return after[-2].shift;
  return own.shift;
}

std::optional<Timeline> scan_timeline(const MediaFile& file, int stream, std::int64_t max_bytes) {
  Container container(file);
  const AVInputFormat& format = *container.format().iformat;
  const std::string_view name = format.name;
  if (name == "mpegts" || name == "mpeg")
    return StreamScan(container, stream, max_bytes).run(file.bytes->size());
  if (!file.sequence && ((format.flags & AVFMT_NOTIMESTAMPS) != 0 || name == "m4v"))
    return scan_bare(container, stream);
  return std::nullopt;
}

}  // namespace sandreel
