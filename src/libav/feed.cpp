#include "libav/feed.hpp"

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cmath>
#include <new>
#include <span>
#include <string_view>
#include <utility>

#include "platform/input_names.hpp"
#include "support/messages.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

// Microseconds.
constexpr std::int64_t kMostAhead = 8000000;
constexpr std::int64_t kSoundKept = 3000000;
constexpr std::int64_t kPicturesKept = 20000000;
constexpr std::int64_t kJumpBack = 500000;
constexpr std::int64_t kJumpAhead = 30000000;
constexpr std::int64_t kUsualInterval = 40000;

constexpr std::int64_t kMostBytes = 128 << 20;

MediaFile as_fed(MediaFile file, std::shared_ptr<ByteSource> bytes, const std::atomic<bool>& started,
                 const std::atomic<bool>& closing) {
  file.bytes = std::move(bytes);
  file.cancelled = [&, opening = file.cancelled] { return started ? closing.load() : opening(); };
  return file;
}

bool is_pictures(std::string_view format) { return format.ends_with("_pipe") || format.ends_with("jpeg"); }

ArrivalPace::Times times_of(const AVInputFormat& format, bool camera) {
  if (camera) return ArrivalPace::Times::kLive;
  const bool bare = (format.flags & AVFMT_NOTIMESTAMPS) != 0 || is_pictures(format.name);
  return bare ? ArrivalPace::Times::kAssumed : ArrivalPace::Times::kOwn;
}

}  // namespace

Feed::Feed(MediaFile file, Container::Kind kind)
    : name_(file.name()),
      camera_(kind == Container::Kind::kCamera),
      arrivals_(std::make_shared<ArrivalTimes>(file.bytes)),
      container_(as_fed(std::move(file), arrivals_, started_, closing_), kind),
      pace_(times_of(*container_.format().iformat, camera_)) {
  const AVFormatContext& format = container_.format();
  for (const AVStream* each : std::span(format.streams, format.nb_streams)) {
    if (!parameters_.emplace_back(avcodec_parameters_alloc())) throw std::bad_alloc();
    av_check(avcodec_parameters_copy(parameters_.back().get(), each->codecpar), "cannot read the stream");
    tracks_[each->index].shift = latest_shift_ = -container_.origin();
  }
  // In a pipe, bare pictures may as well come from a program that makes a film at its own speed.
  const std::string_view packing = format.iformat->name;
  if (packing == "mpjpeg" || (is_link(name_) && is_pictures(packing))) time_by_arrival_if_live();
}

/// A network camera sends each picture as it is taken, with no time. A recording of one comes all at once.
void Feed::time_by_arrival_if_live() {
  constexpr double kWatchedSeconds = 0.5;
  constexpr double kFastestCamera = 130;
  constexpr std::size_t kMostWatched = 100;
  std::vector<AvPacket> watched;
  double span = 0;
  while (span < kWatchedSeconds && watched.size() < kMostWatched) {
    AvPacket packet = new_packet();
    if (!container_.read(*packet)) break;
    watched.push_back(std::move(packet));
    span = arrivals_->time_of(watched.back()->pos) - arrivals_->time_of(watched.front()->pos);
  }
  if (span > kWatchedSeconds / 2 && count_of(watched) - 1 < kFastestCamera * span) {
    first_arrival_ = arrivals_->time_of(watched.front()->pos);
    pace_ = ArrivalPace(ArrivalPace::Times::kLive);
    AVStream& stream = *container_.format().streams[0];
    stream.avg_frame_rate =
        stream.r_frame_rate = {std::max(round_to_int((count_of(watched) - 1) / span), 1), 1};
  }
  const std::scoped_lock lock(lock_);
  for (AvPacket& packet : watched) keep(std::move(packet));
}

Feed::~Feed() {
  {
    const std::scoped_lock lock(lock_);
    closing_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void Feed::start(int picture, int sound, int alpha) {
  assert(!started_);
  picture_ = picture;
  const auto unused = [&](int stream) { return stream != picture && stream != sound && stream != alpha; };
  for (auto& [stream, track] : tracks_) {
    while (unused(stream) && !track.packets.empty()) drop_oldest(track);
  }
  std::erase_if(tracks_, [&](const auto& each) { return unused(each.first); });
  active_at_ = wall_time();
  started_ = true;
  thread_ = std::thread(&Feed::run, this);
}

/// A clock that starts again or jumps is joined on. The second stream to jump takes the shift of the first.
void Feed::put_on_clock(AVPacket& packet, Track& track) {
  const std::int64_t own = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
  // Its decoder counts on from the last time, which is better than any guess.
  if (own == AV_NOPTS_VALUE && parameters(packet.stream_index).codec_type != AVMEDIA_TYPE_VIDEO) return;
  const auto fits = [&](std::int64_t shift) {
    const std::int64_t step = own + shift - track.expected.value_or(own + shift);
    return step > -kJumpBack && step < kJumpAhead;
  };
  if (own != AV_NOPTS_VALUE && !fits(track.shift))
    track.shift = latest_shift_ = fits(latest_shift_) ? latest_shift_ : track.expected.value_or(0) - own;
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += track.shift;
  packet.dts = own != AV_NOPTS_VALUE ? own + track.shift : track.expected.value_or(0);
  track.expected = packet.dts + (packet.duration > 0 ? packet.duration : kUsualInterval);
  newest_ = std::max(newest_, *track.expected);
}

void Feed::read_one() {
  AvPacket packet = new_packet();
  const bool read = container_.read(*packet);
  const std::scoped_lock lock(lock_);
  ended_ = !read || (!started_ && bytes_ > kMostBytes);
  if (read) keep(std::move(packet));
}

void Feed::keep(AvPacket packet) {
  const auto track = tracks_.find(packet->stream_index);
  if (track == tracks_.end()) return;
  if (first_arrival_) {
    packet->pts = packet->dts = std::llround((arrivals_->time_of(packet->pos) - *first_arrival_) * 1e6);
    packet->duration = 0;
  }
  put_on_clock(*packet, track->second);
  active_at_ = wall_time();
  warned_ = false;
  if (track->first == picture_) pace_.note(active_at_, static_cast<double>(packet->dts) * 1e-6);
  bytes_ += packet->size;
  const std::int64_t time = packet->dts != AV_NOPTS_VALUE ? packet->dts : track->second.expected.value_or(0);
  track->second.packets.push_back({std::move(packet), time});
  if (started_) drop_released();
}

void Feed::run() {
  try {
    for (std::unique_lock lock(lock_); !ended_ && !closing_; changed_.notify_all()) {
      if (full()) {
        changed_.wait(lock, [this] { return closing_ || !full(); });
        pace_.held_back();
        active_at_ = wall_time();
      }
      lock.unlock();
      read_one();
      lock.lock();
    }
  } catch (const std::exception& problem) {
    const std::scoped_lock lock(lock_);
    failure_ = problem.what();
    ended_ = true;
    changed_.notify_all();
  }
}

bool Feed::full() const {
  const Track& pictures = tracks_.at(picture_);
  const bool all_read = pictures.next >= pictures.first + std::ssize(pictures.packets);
  // A writer that is held back would change the times of arrival.
  return !all_read && ((newest_ > released_ + kMostAhead && !first_arrival_) || bytes_ > kMostBytes);
}

void Feed::drop_oldest(Track& track) {
  bytes_ -= track.packets.front().packet->size;
  track.packets.pop_front();
  ++track.first;
}

void Feed::drop_released() {
  for (auto& [stream, track] : tracks_) {
    const std::deque<Track::Kept>& packets = track.packets;
    if (stream != picture_) {
      while (!packets.empty() && (packets.front().time < released_ - kSoundKept || bytes_ > 2 * kMostBytes))
        drop_oldest(track);
      continue;
    }
    if (released_ <= 0) continue;  // the first pictures may be decoded before time 0
    // A new reader needs the last key frame, so what has been read since is kept too, within reason.
    const std::int64_t oldest = bytes_ > kMostBytes / 2 ? released_ : released_ - kPicturesKept;
    std::int64_t needed = track.first;
    for (std::int64_t k = 0; k < std::ssize(packets) && packets[k].time < released_; ++k) {
      const bool key =
          (packets[k].packet->flags & AV_PKT_FLAG_KEY) != 0 && packets[k].packet->pts <= released_;
      if (key || (track.first + k <= track.next && packets[k].time < oldest)) needed = track.first + k;
    }
    while (track.first < needed) drop_oldest(track);
  }
}

void Feed::release(double seconds) {
  const std::scoped_lock lock(lock_);
  released_ = std::llround(seconds * 1e6);
  drop_released();
  changed_.notify_all();
}

Feed::Cursor Feed::open(int stream, double seconds) {
  const std::scoped_lock lock(lock_);
  Track& track = tracks_.at(stream);
  track.next = track.first;
  if (stream == picture_ && seconds > 0) released_ = std::llround(seconds * 1e6);
  changed_.notify_all();
  return {stream, track.first};
}

Feed::Result Feed::read(Cursor& cursor, AVPacket& packet, const MediaFile& reader) {
  av_packet_unref(&packet);
  for (std::unique_lock lock(lock_);;) {
    Track& track = tracks_.at(cursor.stream);
    cursor.next = std::max(cursor.next, track.first);
    if (cursor.next < track.first + std::ssize(track.packets)) {
      av_check(av_packet_ref(&packet, track.packets[cursor.next - track.first].packet.get()), reader.name());
      track.next = ++cursor.next;
      changed_.notify_all();
      return Result::kPacket;
    }
    if (failure_ && cursor.stream == picture_) throw Error(*failure_);
    if (ended_) return Result::kEnd;
    if (!started_) {
      lock.unlock();
      read_one();
      lock.lock();
    } else if (cursor.stream != picture_ && (!reader.waits || full())) {
      return Result::kNotYet;
    } else if (reader.cancelled()) {
      return Result::kEnd;
    } else {
      changed_.wait_for(lock, std::chrono::milliseconds(20));
    }
  }
}

Feed::Progress Feed::progress() const {
  const std::scoped_lock lock(lock_);
  return {static_cast<double>(newest_) * 1e-6, static_cast<double>(released_) * 1e-6, pace_.offset(), ended_,
          ended_ || full() || bytes_ > kMostBytes};
}

std::optional<std::string> Feed::take_warning() {
  const std::scoped_lock lock(lock_);
  if (ended_ || full() || wall_time() < active_at_ + kLongestSilence || std::exchange(warned_, true))
    return std::nullopt;
  return name_ + ": waiting for more, as nothing is coming";
}

}  // namespace sandreel
