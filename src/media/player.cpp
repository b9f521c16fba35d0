#include "media/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "media/frame_reader.hpp"
#include "media/stamp.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr double kKeptSeconds = 0.5;  // of frames behind the clock
// Wall seconds without a reading of the sound, or without a frame at the end.
constexpr double kTimeout = 0.5;
constexpr double kAmpleLead = 0.15;  // seconds: decoding has caught up
constexpr double kRounding = 1e-4;

}  // namespace

Player::Player(const Video& video, Size size, PlayRange range, PlayControls controls)
    : video_(video),
      info_(describe(video, kFrameLead)),
      size_(size),
      range_(range),
      beats_(video.sound()),
      state_{.controls = controls},
      epoch_start_(range.start),
      epoch_wall_(wall_time()),
      session_(video, {size.width, size.height + kStampRows}, range.start,
               live_filters(video, size, range.start, 0),
               [this](const RawPicture& stamped) { receive(stamped); }) {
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

std::optional<std::string> Player::take_warning() {
  const std::scoped_lock lock(lock_);
  return std::exchange(warning_, std::nullopt);
}

void Player::fail(const std::string& cause) {
  failure_ = fmt::format("{}: cannot be played: {}", video_.bytes.name(), cause);
  state_.ended = state_.controls.paused = true;
  update_rate();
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
  state_.ended = state_.frames_late = ready_ = false;
  epoch_start_ = time;
  epoch_wall_ = wall_time();
  frames_.clear();
  upcoming_.clear();
  update_rate();
  clock_.set(epoch_wall_, time);
  if (closed_because_) fail(*closed_because_);
}

void Player::update_rate() {
  state_.running = ready_ && !state_.controls.paused;
  clock_.set_rate(wall_time(), state_.running ? state_.controls.speed : 0);
}

void Player::receive(const RawPicture& stamped) {
  const Stamp stamp = read_stamp(stamped.bytes + size_.height * stamped.stride);
  Frame frame = make_frame(stamp.time, {stamped.bytes, stamped.stride, size_});
  const double wall = wall_time();

  const std::scoped_lock lock(lock_);
  // A redraw brings a blank frame with no stamp, or one that has been here before.
  if (stamp.epoch != static_cast<std::uint8_t>(state_.epoch) || stamp.time < -1) return;
  if (!frames_.empty() && stamp.time < frames_.back().time - 1) {  // the file's timestamps start again
    frames_.clear();
    upcoming_.clear();
  }
  if (!frames_.empty() && stamp.time <= frames_.back().time) return;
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

void Player::control_loop(const std::stop_token& stop) {
  const std::stop_callback wake_to_stop(stop, [this] { session_.wake(); });
  while (!stop.stop_requested()) {
    send_requests();
    const bool finished = session_.text("eof-reached") == "yes";
    const std::optional<double> sound_time = session_.number("audio-pts");
    const PlayerStatus status{sent_epoch_, sound_time, wall_time(), finished};
    check_length(status);
    apply_status(status);
    check_ready(status);

    const bool silent = session_.text("current-ao") == "null";
    std::unique_lock lock(lock_);
    state_.no_sound_device = silent;
    const double timeout = !ready_ ? 0.004 : state_.running ? 0.016 : 0.25;
    lock.unlock();
    if (auto cause = session_.wait(timeout)) {
      lock.lock();
      closed_because_ = cause;
      fail(*cause);
      return;
    }
  }
}

void Player::send_controls(const PlayControls& wanted) {
  if (wanted.paused && !sent_.paused) session_.set("pause", "yes");
  if (wanted.speed != sent_.speed) session_.set("speed", fmt::format("{}", wanted.speed));
  if (wanted.muted != sent_.muted) session_.set("mute", wanted.muted ? "yes" : "no");
  if (wanted.volume != sent_.volume) session_.set("volume", std::to_string(wanted.volume));
  if (wanted.sound_delay != sent_.sound_delay)
    session_.set("audio-delay", fmt::format("{}", wanted.sound_delay));
  if (wanted.hidden != sent_.hidden && video_.sound_stream >= 0)
    session_.set("vid", wanted.hidden ? "no" : std::to_string(video_.picture_track));
}

void Player::send_requests() {
  std::unique_lock lock(lock_);
  PlayControls wanted = state_.controls;
  const std::uint32_t epoch = state_.epoch;
  const double start = epoch_start_;
  const bool dropping = state_.frames_late;
  lock.unlock();

  // With neither picture nor sound, mpv would close the file.
  wanted.paused = wanted.paused || (wanted.hidden && video_.sound_stream < 0);
  send_controls(wanted);
  if (dropping != std::exchange(sent_dropping_, dropping))
    session_.set("framedrop", dropping ? "decoder+vo" : "no");
  // mpv puts off a seek while it is loading or seeking, and old frames would then pass the new filters.
  if (epoch != sent_epoch_ && session_.text("seeking") == "no") {
    session_.seek(start, live_filters(video_, size_, start, static_cast<std::uint8_t>(epoch)));
    sent_epoch_ = epoch;
  }
  if (!wanted.paused && sent_.paused) session_.set("pause", "no");
  sent_ = wanted;
}

/// A status may be from before a seek until a frame from after it has come, so the clock waits for one.
void Player::check_ready(const PlayerStatus& status) {
  std::unique_lock lock(lock_);
  if (ready_ || status.epoch != state_.epoch) return;
  if (state_.controls.hidden) {
    ready_ = status.wall > epoch_wall_ + kAmpleLead;
    return update_rate();
  }
  if (frames_.empty() && (!status.finished || status.wall < epoch_wall_ + kTimeout)) return;
  const double start = epoch_start_;
  if (frames_.empty() || frames_.front().time > start + 0.1) {
    // An exact seek drops a frame that has long been on show, as in a slide show.
    lock.unlock();
    const std::optional<Frame> shown = decode_shown(start);
    lock.lock();
    if (status.epoch != state_.epoch) return;
    if (!shown && frames_.empty())
      fail(start > 0 ? "no picture can be read at " + format_time(start) : "no picture in it can be read");
    const Frame first = shown.value_or(Frame{start, nullptr});
    if (frames_.empty() || first.time < frames_.front().time) frames_.push_front(first);
  }
  ready_ = true;
  update_rate();
}

std::optional<Frame> Player::decode_shown(double time) const {
  std::optional<Frame> shown;
  try {
    FrameReader reader(video_, size_, time);
    for (auto frame = reader.next(); frame && frame->time <= time; frame = reader.next()) shown = frame;
  } catch (const Error&) {
    return std::nullopt;
  }
  return shown;
}

void Player::check_length(const PlayerStatus& status) {
  std::unique_lock lock(lock_);
  if (length_checked_ || !status.finished || status.epoch != state_.epoch || !ready_ || frames_.empty() ||
      state_.controls.hidden)
    return;
  length_checked_ = true;
  const double last = frames_.back().time;
  if (last >= range_.end || !ends_early(video_, last)) return;
  lock.unlock();
  try {
    // The last frame may have a long duration, which only a direct decode can tell.
    FrameReader reader(video_, size_, last);
    while (reader.next()) continue;
    std::optional<std::string> warning = cut_short_warning(video_, std::max(reader.end_time(), last));
    lock.lock();
    warning_ = std::move(warning);
  } catch (const Error&) {
    return;  // the next seek will report a file that has become unreadable
  }
}

bool Player::at_end(double time, bool finished) const {
  if (time >= range_.end) return true;
  if (video_.still) return false;
  if (state_.controls.hidden && video_.duration) return time >= *video_.duration;
  return finished && (frames_.empty() || time >= frames_.back().time + video_.rate.interval());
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
  if (in_marks) {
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
