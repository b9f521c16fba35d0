#include "libav/demuxer.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

#include "libav/timeline.hpp"
#include "support/error.hpp"
#include "web/segments.hpp"

namespace sandreel {
namespace {

// Microseconds.
constexpr std::int64_t kSecond = AV_TIME_BASE;
constexpr std::int64_t kMaxReordering = kSecond;
constexpr std::int64_t kMinGap = 150000;

bool is_key(const AVPacket& packet) {
  return (packet.flags & AV_PKT_FLAG_KEY) != 0 && time_of(packet) != AV_NOPTS_VALUE;
}

}  // namespace

Demuxer::Demuxer(MediaFile file, int stream, double seconds) : file_(std::move(file)), stream_(stream) {
  if (file_.feed) {
    cursor_ = file_.feed->open(stream, seconds);
    return;
  }
  open();
  if (seconds <= 0) return;
  const std::int64_t time = std::llround(seconds * 1e6);
  parameters().codec_type == AVMEDIA_TYPE_VIDEO ? seek_picture(time) : seek_sound(time);
}

void Demuxer::open() {
  container_ = std::make_unique<Container>(file_);
  at_start_ = true;
  const AVFormatContext& format = container_->format();
  if (std::cmp_greater_equal(stream_, format.nb_streams))
    throw file_error(file_.name(), "has changed since it was opened");
  if (!std::string_view(format.iformat->name).starts_with("mov")) return;
  // Its index lets the other streams be left unread.
  for (AVStream* other : std::span(format.streams, format.nb_streams)) {
    if (other->index != stream_) other->discard = AVDISCARD_ALL;
  }
}

bool Demuxer::go_near(std::int64_t time) {
  progress_ = {};
  if (time > 0 && file_.timeline && !file_.timeline->marks.empty()) {
    bisect(time);
    return true;
  }
  if (time > 0 && file_.segments) {
    MediaFile rest = file_;
    rest.bytes = file_.segments->from(static_cast<double>(time) * 1e-6);
    container_ = std::make_unique<Container>(std::move(rest));
    at_start_ = false;
    return true;
  }
  if (time > 0 && !file_.timeline) {
    at_start_ = false;  // even a seek that fails may move
    if (container_->seek_time(stream_, container_->origin() + time)) return true;
  }
  if (!at_start_) open();
  return false;
}

/// Goes to a place in an MPEG stream a little before the picture of that time.
void Demuxer::bisect(std::int64_t time) {
  constexpr std::int64_t kCloseBytes = 2 << 20;
  const std::vector<Timeline::Mark>& marks = file_.timeline->marks;
  const auto later = std::ranges::upper_bound(marks, container_->origin() + time, {}, &Timeline::Mark::time);
  std::int64_t low = later == marks.begin() ? 0 : later[-1].position;
  std::int64_t high = later == marks.end() ? low : later->position;
  const auto go_to = [this](std::int64_t position) {
    container_->seek_bytes(position);
    progress_ = {.position = position};
    at_start_ = false;
  };
  for (const AvPacket packet = new_packet(); high - low > kCloseBytes;) {
    const std::int64_t middle = (low + high) / 2;
    go_to(middle);
    bool found = false;
    while (!found && read_any(*packet))
      found = packet->stream_index == file_.timeline->stream && packet->dts != AV_NOPTS_VALUE;
    (found && packet->dts <= time ? low : high) = middle;
  }
  go_to(low);
}

/// Reads on past `time`, without decoding.
std::optional<std::int64_t> Demuxer::find_key_frame(std::int64_t time) {
  std::optional<std::int64_t> found;
  for (const AvPacket packet = new_packet(); read(*packet);) {
    const std::int64_t shown = time_of(*packet);
    if (shown == AV_NOPTS_VALUE) continue;
    if (shown <= time && is_key(*packet)) found = shown;
    if ((packet->dts != AV_NOPTS_VALUE ? packet->dts : shown - kMaxReordering) > time) break;
  }
  return found;
}

/// No format promises to land on the key frame before a time, so this looks, and goes further back until it
/// finds one.
void Demuxer::seek_picture(std::int64_t time) {
  std::int64_t from = time;
  for (std::int64_t back = kSecond;; from = time - back, back *= 4) {
    const bool moved = go_near(from);
    key_time_ = find_key_frame(time);
    if (key_time_ || !moved) break;
  }
  go_near(key_time_ ? from : 0);
  if (!key_time_) return;
  for (AvPacket packet = new_packet(); read(*packet);) {
    if (!is_key(*packet) || time_of(*packet) < *key_time_) continue;
    waiting_ = std::move(packet);
    return;
  }
}

void Demuxer::seek_sound(std::int64_t time) {
  // A decoder needs a moment to settle. Without an index, sound may be stored well before or after its
  // picture.
  const bool indexed =
      !file_.segments && avformat_index_get_entries_count(container_->format().streams[stream_]) > 0;
  go_near(time - (file_.timeline ? 3 * kSecond : indexed ? kSecond / 5 : 12 * kSecond));
}

void Demuxer::put_on_clock(AVPacket& packet) {
  progress_.position = packet.pos >= 0 ? packet.pos : progress_.position;
  const Timeline* timeline = file_.timeline.get();
  if (timeline != nullptr && !timeline->packet_times.empty()) {
    packet.pts = timeline->packet_times[std::min(progress_.packets++, timeline->packet_times.size() - 1)];
    packet.dts = AV_NOPTS_VALUE;
    return;
  }
  const std::int64_t timestamp = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
  if (timestamp == AV_NOPTS_VALUE) return;
  const std::int64_t origin = container_->origin();
  if (timeline != nullptr) {
    progress_.shift = timeline->shift_for(packet.stream_index, progress_.position, timestamp);
  } else if (packet.dts != AV_NOPTS_VALUE && progress_.expected &&
             timestamp + progress_.shift - origin < *progress_.expected - 2 * kSecond) {
    progress_.shift = *progress_.expected + origin - timestamp;  // as in a chained Ogg file
  }
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += progress_.shift - origin;
  if (packet.dts != AV_NOPTS_VALUE) packet.dts += progress_.shift - origin;
}

bool Demuxer::read_any(AVPacket& packet) {
  constexpr int kSuspectPackets = 8;  // which covers a decoding time that lags because pictures are reordered
  at_start_ = false;
  for (bool wanted = false; !wanted;) {
    if (!container_->read(packet)) return false;
    if (container_->saw_damage()) progress_.suspect_packets = kSuspectPackets;
    wanted =
        packet.stream_index == stream_ || (file_.timeline && packet.stream_index == file_.timeline->stream);
  }
  put_on_clock(packet);
  return true;
}

/// A gap alone may be intended, and a corrupt packet alone is usual where streams were joined.
void Demuxer::note_gap(const AVPacket& packet) {
  if (packet.dts == AV_NOPTS_VALUE) return;
  const std::int64_t expected = progress_.expected.value_or(packet.dts);
  if (progress_.suspect_packets > 0 && packet.dts > expected + kMinGap)
    file_.damage->add(static_cast<double>(expected) * 1e-6, static_cast<double>(packet.dts) * 1e-6);
  // A step back that the samples of a large stream have missed: what follows is not played until it catches
  // up.
  if (file_.timeline && stream_ == file_.timeline->stream && packet.dts < expected - kSecond)
    file_.damage->add(static_cast<double>(packet.dts) * 1e-6, static_cast<double>(expected) * 1e-6);
  progress_.suspect_packets = std::max(progress_.suspect_packets - 1, 0);
  progress_.expected = packet.dts + packet.duration;
}

bool Demuxer::read(AVPacket& packet) {
  if (file_.feed) {
    const Feed::Result result = file_.feed->read(cursor_, packet, file_);
    starved_ = result == Feed::Result::kNotYet;
    return result == Feed::Result::kPacket;
  }
  if (const AvPacket first = std::move(waiting_)) {
    av_packet_unref(&packet);
    av_packet_move_ref(&packet, first.get());
    return true;
  }
  while (read_any(packet)) {
    if (packet.stream_index != stream_) continue;
    note_gap(packet);
    return true;
  }
  return false;
}

}  // namespace sandreel
