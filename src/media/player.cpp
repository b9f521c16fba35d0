#include "media/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <new>
#include <utility>

#include "libav/download.hpp"
#include "media/stamp.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr double kKeptSeconds = 0.5;  // of frames behind the clock
// Wall seconds without a reading of the sound, or without a frame at the end.
constexpr double kTimeout = 0.5;
constexpr double kAmpleLead = 0.15;  // seconds: decoding has caught up
constexpr double kRounding = 1e-4;

// Damage is a gap between frames that comes soon after a failure to decode.
constexpr double kMinFrameGap = 0.1;
constexpr double kFailureLead = 1;

}  // namespace

Player::Player(const Video& video, Size size, PlayRange range, PlayControls controls)
    : video_(for_reader(video, [this] { return closing_.load(); })),
      info_(describe(video, kFrameLead)),
      size_(size),
      range_(range),
      beats_(video_.sound_without_waiting()),
      state_{.controls = controls},
      epoch_start_(range.start),
      epoch_wall_(wall_time()),
      carriage_(carriage_for(video)),
      session_({size.width, raw_size(size, video.corrections.has_shape).height + kStampRows},
               video.x264_build, [this](const RawPicture& stamped) { receive(stamped); }) {
  const std::scoped_lock lock(lock_);
  clock_.set(wall_time(), range.start);
  control_thread_ = std::jthread([this](const std::stop_token& stop) { control_loop(stop); });
}

void Player::control(const ControlEdit& edit) {
  const std::scoped_lock lock(lock_);
  const PlayControls before = state_.controls;
  edit(state_.controls);
  const PlayControls controls = state_.controls;
  if (state_.ended && !controls.paused) {
    begin_epoch(range_.start);
  } else if (!state_.ended &&
             (controls.sound_delay != before.sound_delay || (before.hidden && !controls.hidden))) {
    begin_epoch(std::max(clock_.time(wall_time()), 0.0));  // which gives the frames their lead again
  }
  update_rate();
  session_.wake();
}

void Player::seek(double time) {
  assert(info_.seekable);
  const double end = std::min(range_.end, video_.duration.value_or(range_.end));
  const std::scoped_lock lock(lock_);
  begin_epoch(std::max(std::min(time, end - std::min(video_.rate.interval(), 0.05)), 0.0));
  session_.wake();
}

Transport Player::transport() const {
  const std::scoped_lock lock(lock_);
  Transport now = state_;
  now.time = clock_.time(wall_time());
  return now;
}

std::optional<std::string> Player::take_failure() {
  const std::scoped_lock lock(lock_);
  return std::exchange(failure_, std::nullopt);
}

std::string Player::why_waiting() const {
  if (video_.file.download) return "it is being fetched";
  if (!stream_.open) return "the file is being searched for it";
  if (stream_.key_time && *stream_.key_time < epoch_start_ - 1)
    return "it must be decoded from the key frame at " + format_time(*stream_.key_time);
  return "the decoder is slow, or the sound device does not answer";
}

std::optional<std::string> Player::take_warning() {
  if (const std::shared_ptr<Download>& download = video_.file.download) {
    if (std::optional<std::string> waiting = download->take_warning()) return waiting;
  }
  const std::scoped_lock lock(lock_);
  const double wall = wall_time();
  if (!ready_ && !state_.ended && wall > epoch_wall_ + kLongestSilence && !std::exchange(told_of_wait_, true))
    return fmt::format("{}: waiting for the picture at {}, as {}", video_.file.name(),
                       format_time(epoch_start_), why_waiting());
  if (warning_) return std::exchange(warning_, std::nullopt);
  return video_.file.damage->take_warning(video_.file.name(), clock_.time(wall));
}

void Player::fail(const std::string& cause) {
  const std::string prefix = video_.file.name() + ": ";
  failure_ = fmt::format("{}cannot be played: {}", prefix,
                         cause.substr(cause.starts_with(prefix) ? prefix.size() : 0));
  state_.ended = state_.controls.paused = true;
  update_rate();
}

/// FrameReader tries harder than libmpv to find a picture.
void Player::recover_or_fail(const std::string& cause) {
  if (stream_.failure || carriage_ == Carriage::kDecoded) return fail(stream_.failure.value_or(cause));
  begin_epoch(std::max(clock_.time(wall_time()), 0.0));
  carriage_ = Carriage::kDecoded;
}

FramePair Player::frames_at(std::uint32_t epoch, double time) {
  const std::scoped_lock lock(lock_);
  if (epoch != state_.epoch || !ready_) return {};
  FramePair pair = pair_at(frames_, time);
  if (!pair.shown) pair.shown = pair.next;  // an epoch's first frame may lie a moment after its start
  return pair;
}

std::vector<double> Player::take_due_frames() {
  const std::scoped_lock lock(lock_);
  if (state_.running) collect_due(clock_.time(wall_time()));
  return std::exchange(due_, {});
}

void Player::collect_due(double time) {
  for (; !upcoming_.empty() && upcoming_.front() <= time; upcoming_.pop_front())
    due_.push_back(upcoming_.front());
}

void Player::begin_epoch(double time) {
  ++state_.epoch;
  wanted_epoch_ = state_.epoch;
  state_.ended = state_.frames_late = ready_ = told_of_wait_ = false;
  stream_ = {};
  carriage_ = carriage_for(video_);
  decoding_failed_at_ = -1;
  epoch_start_ = time;
  epoch_wall_ = wall_time();
  frames_.clear();
  upcoming_.clear();
  update_rate();
  clock_.set(epoch_wall_, time);
}

void Player::update_rate() {
  state_.running = ready_ && !state_.controls.paused;
  clock_.set_rate(wall_time(), state_.running ? state_.controls.speed : 0);
}

void Player::receive(const RawPicture& stamped) {
  const Stamp stamp = read_stamp(stamped.bytes + (stamped.size.height - kStampRows) * stamped.stride);
  Frame frame = make_frame(stamp.time, {stamped.bytes, stamped.stride, size_, video_.corrections.has_shape});
  const double wall = wall_time();

  const std::scoped_lock lock(lock_);
  // A redraw brings a blank frame with no stamp, or one that has been here before.
  if (stamp.epoch != static_cast<std::uint8_t>(state_.epoch) || stamp.time < -1) return;
  if (!frames_.empty() && stamp.time <= frames_.back().time) return;
  const double expected = frames_.empty() ? stamp.time : frames_.back().time + video_.rate.interval();
  if (decoding_failed_at_ >= 0 && expected < decoding_failed_at_ + kFailureLead &&
      stamp.time > expected + kMinFrameGap && !state_.frames_late)
    video_.file.damage->add(expected, stamp.time);
  frames_.push_back(std::move(frame));
  if (stamp.time > epoch_start_ - kRounding && stamp.time < range_.end - kRounding)
    upcoming_.push_back(stamp.time);

  // Without sound, mpv plays by its own clock, and the arrival of frames shows where that stands.
  const double mpv_time = stamp.time - kFrameLead;
  if (state_.running && wall - sound_read_at_ > kTimeout && mpv_time > epoch_start_ + 0.05) {
    clock_.steer(wall, mpv_time);
  }
  const double lead = stamp.time - clock_.time(wall);
  if (lead < -0.1 && stamp.time > epoch_start_) state_.frames_late = true;
  if (lead > kAmpleLead) state_.frames_late = false;
}

MpvSession::Reader Player::reader_for(std::uint32_t epoch, Carriage carriage, double start,
                                      double sound_delay) {
  Video video = video_;
  video.file.cancelled = [this, epoch] { return closing_ || wanted_epoch_ != epoch; };
  return [=, this, stream = std::shared_ptr<PlayStream>(),
          failed = false](std::span<char> into) mutable -> std::size_t {
    if (failed) return 0;
    try {
      if (!stream) stream = std::make_shared<PlayStream>(video, size_, carriage, start, start - sound_delay);
      const std::size_t count = stream->read(into);
      note_stream(epoch, *stream, video);
      return count;
    } catch (const Error& problem) {
      failed = true;
      const std::scoped_lock lock(lock_);
      if (epoch == state_.epoch) stream_.failure = problem.what();
      return 0;
    }
  };
}

void Player::note_stream(std::uint32_t epoch, const PlayStream& stream, const Video& video) {
  std::unique_lock lock(lock_);
  if (epoch != state_.epoch || stream_.picture_end) return;
  stream_.open = true;
  stream_.key_time = stream.key_time();
  stream_.picture_end = stream.picture_end();
  if (!stream_.picture_end || *stream_.picture_end >= range_.end) return;
  const double end = *stream_.picture_end;
  lock.unlock();
  std::optional<std::string> warning = cut_short_warning(video, end);
  lock.lock();
  if (epoch == state_.epoch) stream_.warning = std::move(warning);
}

void Player::control_loop(const std::stop_token& stop) {
  const std::stop_callback wake_to_stop(stop, [this] { session_.wake(); });
  while (!stop.stop_requested()) {
    try {
      control_once();
    } catch (const std::exception& problem) {
      const std::scoped_lock lock(lock_);
      fail(dynamic_cast<const std::bad_alloc*>(&problem) != nullptr ? "out of memory" : problem.what());
    }
  }
}

void Player::control_once() {
  send_requests();
  if (session_.loaded()) {
    const bool finished = session_.text("eof-reached") == "yes";
    std::optional<double> sound_time = session_.number("audio-pts");
    if (sound_time) *sound_time -= kStreamBias;
    const PlayerStatus status{sent_epoch_, sound_time, wall_time(), finished};
    apply_status(status);
    check_ready(status);
  }
  const bool silent = session_.text("current-ao") == "null";
  std::unique_lock lock(lock_);
  state_.no_sound_device = silent;
  const double timeout = !ready_ && !state_.ended ? 0.004 : state_.running ? 0.016 : 0.25;
  lock.unlock();

  const MpvSession::Events events = session_.wait(timeout);
  lock.lock();
  if (sent_epoch_ != state_.epoch) return;
  if (events.decoding_failed)
    decoding_failed_at_ = std::max(frames_.empty() ? 0 : frames_.back().time, epoch_start_);
  if (events.closed && !state_.ended) recover_or_fail(*events.closed);
}

void Player::send_controls(const PlayControls& wanted) {
  if (wanted.paused && !sent_.paused) session_.set("pause", "yes");
  if (wanted.speed != sent_.speed) session_.set("speed", fmt::format("{}", wanted.speed));
  if (wanted.muted != sent_.muted) session_.set("mute", wanted.muted ? "yes" : "no");
  if (wanted.volume != sent_.volume) session_.set("volume", std::to_string(wanted.volume));
  if (wanted.sound_delay != sent_.sound_delay)
    session_.set("audio-delay", fmt::format("{}", wanted.sound_delay));
  if (wanted.hidden != sent_.hidden && video_.sound_stream >= 0)
    session_.set("vid", wanted.hidden ? "no" : "auto");
}

void Player::send_requests() {
  std::unique_lock lock(lock_);
  PlayControls wanted = state_.controls;
  const std::uint32_t epoch = state_.epoch;
  const double start = epoch_start_;
  const Carriage carriage = carriage_;
  const bool dropping = state_.frames_late;
  lock.unlock();

  // With neither picture nor sound, mpv would close the file.
  wanted.paused = wanted.paused || (wanted.hidden && video_.sound_stream < 0);
  send_controls(wanted);
  if (dropping != std::exchange(sent_dropping_, dropping))
    session_.set("framedrop", dropping ? "decoder+vo" : "no");
  if (std::exchange(sent_epoch_, epoch) != epoch) {
    session_.load(reader_for(epoch, carriage, start, wanted.sound_delay),
                  live_filters(video_, size_, carriage, start, static_cast<std::uint8_t>(epoch)));
  }
  if (!wanted.paused && sent_.paused) session_.set("pause", "no");
  sent_ = wanted;
}

/// A status may be from before a seek until a frame from after it has come, so the clock waits for one.
void Player::check_ready(const PlayerStatus& status) {
  const std::scoped_lock lock(lock_);
  if (ready_ || state_.ended || status.epoch != state_.epoch) return;
  if (state_.controls.hidden) {
    ready_ = status.wall > epoch_wall_ + kAmpleLead;
    return update_rate();
  }
  if (frames_.empty()) {
    if (!status.finished) unfinished_at_ = status.wall;
    if (status.wall < std::max(unfinished_at_, epoch_wall_) + kTimeout) return;
    return recover_or_fail(epoch_start_ > 0 ? "no picture can be read at " + format_time(epoch_start_)
                                            : "no picture in it can be read");
  }
  if (frames_.front().time > epoch_start_ + video_.rate.interval() / 2) {
    // Either the picture begins later, or what lies between here and the key frame did not decode.
    if (stream_.key_time > 0) return recover_or_fail("");
    if (frames_.front().time > epoch_start_ + kMinFrameGap) frames_.push_front({epoch_start_, nullptr});
  }
  ready_ = true;
  update_rate();
}

bool Player::at_end(double time, bool finished) const {
  if (time >= range_.end) return true;
  if (video_.still) return false;
  if (state_.controls.hidden && video_.duration) return time >= *video_.duration;
  return finished && time >= stream_.picture_end.value_or(frames_.empty() ? time : frames_.back().time);
}

void Player::apply_status(const PlayerStatus& status) {
  const std::scoped_lock lock(lock_);
  if (status.epoch != state_.epoch || !state_.running) return;
  if (status.sound_time && !status.finished) {
    clock_.steer(status.wall,
                 std::max(*status.sound_time + state_.controls.sound_delay, epoch_start_ - kFrameLead));
    sound_read_at_ = status.wall;
  }
  const double time = clock_.time(status.wall);
  while (frames_.size() > 1 && frames_[1].time < time - kKeptSeconds) frames_.pop_front();

  const PlayControls& controls = state_.controls;
  const bool in_marks = controls.mark_a && controls.mark_b && epoch_start_ < *controls.mark_b;
  if (!at_end(time, status.finished) && !(in_marks && time >= *controls.mark_b)) return;
  collect_due(time);
  if (status.finished && stream_.warning && !std::exchange(told_of_length_, true)) warning_ = stream_.warning;
  if (status.finished && stream_.failure) {
    fail(*stream_.failure);
  } else if (in_marks) {
    begin_epoch(*controls.mark_a);
  } else if (controls.loop && !video_.still) {
    begin_epoch(range_.start);
  } else {
    state_.ended = state_.controls.paused = true;
    update_rate();
  }
  session_.wake();
}

}  // namespace sandreel
