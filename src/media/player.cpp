#include "media/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cmath>
#include <exception>
#include <memory>
#include <new>
#include <span>
#include <utility>

#include "libav/feed.hpp"
#include "media/frame_reader.hpp"
#include "media/play_stream.hpp"
#include "media/stream_sound.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

// Seconds.
constexpr double kKeptSeconds = 0.5;    // of frames behind the clock
constexpr double kSoundTimeout = 0.5;   // without a reading of the sound, after which frames steer the clock
constexpr double kAmpleLead = 0.15;     // decoding has caught up
constexpr double kNoticeable = 0.1;     // of a frame that is late, or of a jump of a live stream's clock
constexpr double kDrawingDelay = 0.08;  // from a frame's arrival to the screen
constexpr double kLeastBuffered = 1.2;
constexpr double kAmplyBuffered = 2;
constexpr double kRounding = 1e-4;

std::string cause_of(const std::exception& problem) {
  return dynamic_cast<const std::bad_alloc*>(&problem) != nullptr ? "out of memory" : problem.what();
}

}  // namespace

Player::Player(const Video& video, Size size, PlayRange range, PlayControls controls)
    : video_(for_reader(video, [this] { return closing_.load(); })),
      info_(describe(video, kFrameLead)),
      size_(size),
      range_(range),
      end_(std::min(range.end, video.duration.value_or(range.end))),
      listener_(video_.sound_without_waiting(), video_.microphone),
      state_{.controls = controls},
      pass_{range.start, wall_time()},
      session_(stamped_size(video, size),
               [this](const std::uint8_t* pixels, std::ptrdiff_t stride) { receive(pixels, stride); }) {
  const std::scoped_lock lock(lock_);
  clock_.set(pass_.began, range.start);
  follow_feed();
  control_thread_ = std::jthread([this](const std::stop_token& stop) { control_loop(stop); });
}

void Player::control(const ControlEdit& edit) {
  const std::scoped_lock lock(lock_);
  PlayControls& controls = state_.controls;
  const PlayControls before = controls;
  edit(controls);
  if (info_.stream) {
    controls.speed = 1;
    controls.mark_a = controls.mark_b = std::nullopt;
    controls.paused = controls.paused || state_.ended;
  }
  if (state_.ended && !controls.paused) {
    begin_pass(range_.start);
  } else if (!state_.ended && !state_.live &&
             (controls.sound_delay != before.sound_delay || (before.hidden && !controls.hidden))) {
    begin_pass(std::max(clock_.time(wall_time()), 0.0));  // which gives the frames their lead again
  }
  update_rate();
  follow_feed();
  session_.wake();
}

void Player::seek(double time) {
  assert(info_.seekable);
  const std::scoped_lock lock(lock_);
  begin_pass(std::max(std::min(time, end_ - std::min(video_.rate.interval(), 0.05)), 0.0));
}

Transport Player::transport() const {
  const std::scoped_lock lock(lock_);
  Transport now = state_;
  now.time = clock_.time(wall_time());
  return now;
}

FramePair Player::frames_at(std::uint32_t epoch, double time) {
  const std::scoped_lock lock(lock_);
  if (epoch != state_.epoch || !pass_.ready) return {};
  const double newest = clock_.time(wall_time()) + std::max(kNoticeable - held_back_, 0.0);
  FramePair pair = pair_at(frames_, state_.live ? std::max(time, newest) : time);
  if (!pair.shown) pair.shown = pair.next;  // a pass's first frame may lie a moment after its start
  if (state_.live && pair.shown) {
    pair.shown->time = std::min(pair.shown->time, time);
    pair.next.reset();
  }
  return pair;
}

std::vector<double> Player::take_due_frames() {
  const std::scoped_lock lock(lock_);
  if (state_.running) collect_due(clock_.time(wall_time()));
  return std::exchange(due_, {});
}

std::optional<std::string> Player::take_failure() {
  const std::scoped_lock lock(lock_);
  return std::exchange(failure_, std::nullopt);
}

std::optional<std::string> Player::take_warning() {
  const MediaFile& file = video_.file;
  if (std::optional<std::string> waiting = file.feed ? file.feed->take_warning() : file.bytes->take_warning())
    return waiting;
  if (std::optional<std::string> waiting =
          video_.sound_file ? video_.sound_file->bytes->take_warning() : std::nullopt)
    return waiting;
  if (std::optional<std::string> gone = video_.microphone ? video_.microphone->take_warning() : std::nullopt)
    return gone;
  const std::scoped_lock lock(lock_);
  const double wall = wall_time();
  if (!pass_.ready && !state_.ended && wall > pass_.began + kLongestSilence &&
      !std::exchange(pass_.told_of_wait, true)) {
    const char* decoding =
        file.local() ? "it must be decoded from the key frame before it" : "it has not come yet";
    return fmt::format("{}: waiting for the picture at {}, as {}", file.name(), format_time(pass_.start),
                       pass_.open ? "the sound device does not answer" : decoding);
  }
  if (warning_) return std::exchange(warning_, std::nullopt);
  // A live stream has gaps wherever there was no time to decode it.
  return state_.live ? std::nullopt : take_damage_warning(video_, clock_.time(wall));
}

void Player::begin_pass(double time) {
  ++passes_;
  ++state_.epoch;
  state_.ended = state_.frames_late = false;
  pass_ = {time, wall_time()};
  frames_.clear();
  upcoming_.clear();
  update_rate();
  clock_.set(pass_.began, time);
  session_.wake();
}

void Player::update_rate() {
  state_.running = pass_.ready && !state_.controls.paused && !buffering_;
  clock_.set_rate(wall_time(), state_.running ? state_.controls.speed : 0);
}

void Player::finish() {
  state_.ended = state_.controls.paused = true;
  update_rate();
  session_.wake();
}

void Player::fail(const std::string& cause) {
  const std::string prefix = video_.file.name() + ": ";
  failure_ = fmt::format("{}cannot be played: {}", prefix,
                         cause.substr(cause.starts_with(prefix) ? prefix.size() : 0));
  finish();
}

void Player::add_frame(Frame frame) {
  assert(frames_.empty() || frame.time > frames_.back().time);
  const bool in_range = frame.time > pass_.start - kRounding && frame.time < range_.end - kRounding;
  if (in_range && (state_.running || !state_.live)) upcoming_.push_back(frame.time);
  frames_.push_back(std::move(frame));
  const double oldest = clock_.time(wall_time()) - kKeptSeconds;
  while (frames_.size() > 1 && frames_[1].time < oldest) frames_.pop_front();
}

void Player::collect_due(double time) {
  for (; !upcoming_.empty() && upcoming_.front() <= time; upcoming_.pop_front())
    due_.push_back(upcoming_.front());
}

Video Player::video_for(std::int64_t pass) const {
  Video video = video_;
  video.file.cancelled = [this, pass] { return is_over(pass); };
  return video;
}

MpvSession::Reader Player::reader_for(std::int64_t pass, double start, double sound_delay) {
  return [=, this, video = video_for(pass), stream = std::shared_ptr<PlayStream>(),
          failed = false](std::span<char> into) mutable -> std::size_t {
    if (failed) return 0;
    try {
      if (!stream) stream = std::make_shared<PlayStream>(video, size_, start, sound_delay, pass);
      const bool had_end = stream->picture_end().has_value();
      const std::size_t count = stream->read(into, transport());
      const std::optional<double> end = stream->picture_end();
      const std::optional<std::string> warning =
          !had_end && end && *end < range_.end ? cut_short_warning(video, *end) : std::nullopt;
      const std::scoped_lock lock(lock_);
      if (is_over(pass)) return 0;
      pass_.open = true;
      pass_.picture_end = end;
      if (warning) pass_.warning = warning;
      return count;
    } catch (const std::exception& problem) {
      failed = true;
      const std::scoped_lock lock(lock_);
      if (!is_over(pass)) pass_.failure = cause_of(problem);
      return 0;
    }
  };
}

void Player::receive(const std::uint8_t* pixels, std::ptrdiff_t stride) try {
  const Stamp stamp = read_stamp(pixels);
  if (is_over(stamp.stream)) return;
  Frame frame = make_frame({stamp.time, pixels + stride, stride, size_, video_.corrections.transparent});
  const double wall = wall_time();
  const std::scoped_lock lock(lock_);
  // A redraw brings a blank frame, or one that has been here before.
  if (is_over(stamp.stream) || (!frames_.empty() && stamp.time <= frames_.back().time)) return;
  add_frame(std::move(frame));

  // Without sound, mpv plays by its own clock, and the arrival of frames shows where that stands.
  const double mpv_time = stamp.time - kFrameLead;
  if (state_.running && wall > sound_read_at_ + kSoundTimeout && mpv_time > pass_.start + 0.05)
    clock_.steer(wall, mpv_time);
  const double lead = stamp.time - clock_.time(wall);
  if (lead < -kNoticeable && stamp.time > pass_.start) state_.frames_late = true;
  if (lead > kAmpleLead) state_.frames_late = false;
} catch (const std::exception& problem) {
  const std::scoped_lock lock(lock_);
  fail(cause_of(problem));
}

void Player::read_live_frames(std::int64_t pass, double start) try {
  FrameReader reader(video_for(pass), size_, start);
  for (;;) {
    std::optional<Frame> frame = reader.next();
    const std::scoped_lock lock(lock_);
    if (is_over(pass) || state_.ended) return;
    if (!frame) {
      pass_.picture_end = reader.end_time();
      pass_.warning = cut_short_warning(video_, reader.end_time());
      return;
    }
    // Of those that come in a pause, only the newest is kept.
    if (!state_.running && frames_.size() > 1 && frames_.back().time > clock_.time(wall_time()) + kNoticeable)
      frames_.pop_back();
    add_frame(std::move(*frame));
    pass_.ready = true;
    follow_feed();
  }
} catch (const std::exception& problem) {
  const std::scoped_lock lock(lock_);
  if (!is_over(pass)) fail(cause_of(problem));
}

void Player::play_live_sound(std::int64_t pass, const SoundSource& source) try {
  StreamSound sound(source);
  while (sound.has_device() && !is_over(pass)) {
    const Transport now = transport();
    if (now.ended) return;
    if (now.running) sound.follow(now);
    {
      const std::scoped_lock lock(lock_);
      held_back_ = now.controls.muted ? 0 : std::max(sound.device_delay() - kDrawingDelay, 0.0);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(now.running ? 5 : 50));
  }
  const std::scoped_lock lock(lock_);
  state_.no_sound_device = !sound.has_device();
} catch (const std::exception& problem) {
  const std::scoped_lock lock(lock_);
  warning_ = "the sound has stopped: " + cause_of(problem);
}

/// A stream may turn out to be live at any time, or cease to be.
void Player::follow_feed() {
  if (!video_.file.feed || state_.ended) return;
  Feed& feed = *video_.file.feed;
  const Feed::Progress come = feed.progress();
  const double wall = wall_time();
  const bool live = come.offset.has_value();
  const double present = std::max(live ? wall + *come.offset - held_back_ : clock_.time(wall), range_.start);
  if (std::exchange(state_.live, live) != live) begin_pass(std::max(present, come.released));
  buffering_ =
      !live && !come.filled && come.newest < present + (buffering_ ? kAmplyBuffered : kLeastBuffered);
  update_rate();
  if (pass_.ready) feed.release(present);
  if (!live || !state_.running) return;
  if (std::abs(present - clock_.time(wall)) > kNoticeable) {
    ++state_.epoch;
    std::erase_if(upcoming_, [&](double time) { return time < present - kNoticeable; });
  }
  clock_.set(wall, present);
}

void Player::control_loop(const std::stop_token& stop) {
  const std::stop_callback wake_to_stop(stop, [this] { session_.wake(); });
  while (!stop.stop_requested()) {
    try {
      control_once();
    } catch (const std::exception& problem) {
      const std::scoped_lock lock(lock_);
      fail(cause_of(problem));
    }
  }
  live_threads_.clear();
}

void Player::send_requests() {
  std::unique_lock lock(lock_);
  const Transport now = state_;
  const PlayControls& controls = now.controls;
  const std::int64_t pass = passes_;
  const double start = pass_.start;
  // With neither picture nor sound, mpv would close the file.
  const bool paused = controls.paused || buffering_ || (controls.hidden && video_.sound_stream < 0);
  lock.unlock();

  if (paused) session_.set("pause", "yes");
  session_.set("speed", fmt::format("{}", controls.speed));
  session_.set("mute", controls.muted ? "yes" : "no");
  session_.set("volume", std::to_string(controls.volume));
  session_.set("vid", controls.hidden && video_.sound_stream >= 0 ? "no" : "auto");
  if (std::exchange(started_pass_, pass) != pass) {
    live_threads_.clear();
    if (now.live) {
      live_threads_.emplace_back(&Player::read_live_frames, this, pass, start);
      if (const std::optional<SoundSource> sound = video_.sound_without_waiting())
        live_threads_.emplace_back(&Player::play_live_sound, this, pass, *sound);
      session_.stop();
    } else {
      session_.load(reader_for(pass, start, controls.sound_delay));
    }
  }
  if (!paused) session_.set("pause", "no");
}

void Player::control_once() {
  send_requests();
  const bool silent = session_.text("current-ao") == "null";
  const bool loaded = session_.loaded();
  const bool finished = session_.text("eof-reached") == "yes";
  const std::optional<double> sound_time = session_.number("audio-pts");
  const double wall = wall_time();

  std::unique_lock lock(lock_);
  follow_feed();
  if (state_.live) {
    check_end(pass_.picture_end && clock_.time(wall) >= known_end());
  } else if (loaded && !is_over(started_pass_)) {
    state_.no_sound_device = silent;
    if (state_.running && sound_time && !finished) {
      clock_.steer(wall, std::max(*sound_time, pass_.start - kFrameLead));
      sound_read_at_ = wall;
    }
    check_end(finished);
    check_ready();
  }
  const double timeout = !pass_.ready && !state_.ended ? 0.004 : state_.controls.paused ? 0.25 : 0.016;
  lock.unlock();

  const std::optional<std::string> closed = session_.wait(timeout);
  lock.lock();
  if (closed && !is_over(started_pass_) && !state_.live && !state_.ended)
    fail(pass_.failure.value_or(*closed));
}

/// libmpv's properties may be from before a seek until a frame from after it has come, so the clock waits for
/// one.
void Player::check_ready() {
  if (pass_.ready || state_.ended) return;
  if (state_.controls.hidden ? wall_time() < pass_.began + kAmpleLead : frames_.empty()) return;
  if (!frames_.empty() &&
      frames_.front().time > pass_.start + std::max(kNoticeable, info_.frame_interval / 2))
    frames_.push_front({pass_.start, nullptr});  // the picture begins later
  pass_.ready = true;
  update_rate();
}

std::optional<double> Player::known_end() const {
  if (!video_.file.feed) return video_.duration;
  const Feed::Progress come = video_.file.feed->progress();
  return come.ended ? std::optional(come.newest) : std::nullopt;
}

/// `finished` says that all that could be read has been handed over.
void Player::check_end(bool finished) {
  if (!state_.running) return;
  const double time = clock_.time(wall_time());
  const PlayControls& controls = state_.controls;
  const bool past_pictures =
      controls.hidden && known_end()
          ? time >= known_end()
          : finished && time >= pass_.picture_end.value_or(frames_.empty() ? time : frames_.back().time);
  const bool in_marks = controls.mark_a && controls.mark_b && pass_.start < *controls.mark_b;
  const bool at_end = time >= range_.end || (video_.still ? time >= end_ : past_pictures);
  if (!at_end && (!in_marks || time < *controls.mark_b)) return;
  collect_due(time);
  if (finished && pass_.warning && !std::exchange(told_of_length_, true)) warning_ = pass_.warning;
  if (finished && pass_.failure) return fail(*pass_.failure);
  if (in_marks) return begin_pass(*controls.mark_a);
  if (controls.loop && info_.seekable) return begin_pass(range_.start);
  finish();
}

}  // namespace sandreel
