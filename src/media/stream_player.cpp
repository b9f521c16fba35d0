#include "media/stream_player.hpp"

#include <algorithm>
#include <cassert>
#include <chrono>
#include <utility>

#include "media/frame_reader.hpp"
#include "media/stamp.hpp"
#include "media/stream_sound.hpp"
#include "support/messages.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

// Seconds.
constexpr double kFramesKept = 0.5;
constexpr double kStarvedAfter = 0.15;  // that the clock may run past the last packet
constexpr double kClockStep = 0.1;      // a larger change is a jump, and the frames in between are dropped
constexpr double kDecodingBehind = 0.5;
constexpr std::chrono::milliseconds kTick{5};

}  // namespace

StreamPlayer::StreamPlayer(const Video& video, Size size, PlayRange range)
    : video_(for_reader(video, [this] { return closing_.load(); })),
      info_(describe(video, kFrameLead)),
      range_(range),
      beats_(video_.sound_without_waiting()) {
  assert(video.file.feed != nullptr);
  clock_.set(wall_time(), range.start);
  threads_.emplace_back(&StreamPlayer::read_pictures, this, size);
  threads_.emplace_back(&StreamPlayer::keep_time, this);
  if (const std::optional<SoundSource> sound = video_.sound_without_waiting())
    threads_.emplace_back(&StreamPlayer::play_sound, this, *sound);
}

StreamPlayer::~StreamPlayer() {
  const std::scoped_lock lock(lock_);
  closing_ = true;
  changed_.notify_all();
}

void StreamPlayer::read_pictures(Size size) {
  double end = range_.start;
  try {
    FrameReader reader(video_, size, range_.start);
    while (!closing_) {
      std::optional<Frame> frame = reader.next();
      if (!frame) break;
      end = reader.end_time();
      const double time = frame->time;
      std::unique_lock lock(lock_);
      if (state_.live && !state_.running && !frames_.empty()) {
        unshown_ = std::move(frame);
        continue;
      }
      frames_.push_back(std::move(*frame));
      if (time < range_.end - kSameTime) upcoming_.push_back(time);
      changed_.wait(lock,
                    [&] { return closing_ || state_.live || time < clock_.time(wall_time()) + kFrameLead; });
    }
    if (end == range_.start) throw file_error(video_.file.name(), "has ended before its first picture");
  } catch (const std::exception& problem) {
    const std::scoped_lock lock(lock_);
    failure_ = problem.what();
  }
  const std::scoped_lock lock(lock_);
  picture_end_ = end;
}

void StreamPlayer::play_sound(const SoundSource& source) {
  try {
    StreamSound sound(source);
    for (; !closing_ && sound.has_device(); std::this_thread::sleep_for(kTick)) sound.follow(transport());
  } catch (const std::exception& problem) {
    return print_message(std::string("warning: the sound has stopped: ") + problem.what());
  }
  const std::scoped_lock lock(lock_);
  state_.no_sound_device = !closing_;
}

void StreamPlayer::keep_time() {
  for (; !closing_; std::this_thread::sleep_for(kTick)) {
    const std::scoped_lock lock(lock_);
    if (!state_.ended) tick(wall_time());
    changed_.notify_all();
  }
}

void StreamPlayer::set_running(double wall, bool running) {
  state_.running = running;
  clock_.set_rate(wall, running ? 1 : 0);
}

void StreamPlayer::follow_live(double wall, double time) {
  if (std::optional<Frame> newest = std::exchange(unshown_, std::nullopt))
    frames_.push_back(std::move(*newest));
  if (std::abs(time - clock_.time(wall)) < kClockStep) return clock_.steer(wall, time);
  ++state_.epoch;
  clock_.set(wall, time);
  std::erase_if(upcoming_, [&](double each) { return each < time - kClockStep; });
}

void StreamPlayer::tick(double wall) {
  Feed& feed = *video_.file.feed;
  const Feed::Progress come = feed.progress();
  state_.live = come.offset.has_value();
  const double live_time = std::max(wall + come.offset.value_or(0), range_.start);
  const bool starved =
      !state_.live && !come.ended && clock_.time(wall) > come.newest + (state_.running ? kStarvedAfter : 0);
  set_running(wall, !state_.controls.paused && !frames_.empty() && !starved);
  if (state_.live && state_.running) follow_live(wall, live_time);
  const double time = clock_.time(wall);
  if (!frames_.empty()) feed.release(state_.live ? live_time : time);
  while (frames_.size() > 1 && frames_[1].time < time - kFramesKept) frames_.pop_front();
  for (; state_.running && !upcoming_.empty() && upcoming_.front() <= time; upcoming_.pop_front())
    due_.push_back(upcoming_.front());
  state_.frames_late = state_.running && !picture_end_ && !state_.live && come.newest > time &&
                       frames_.back().time < time - kDecodingBehind;
  const bool over =
      picture_end_ && (frames_.empty() || (!video_.still && time >= std::max(*picture_end_, come.newest)));
  if (!over && time < range_.end) return;
  state_.ended = state_.controls.paused = true;
  set_running(wall, false);
}

FramePair StreamPlayer::frames_at(std::uint32_t epoch, double time) {
  const std::scoped_lock lock(lock_);
  if (epoch != state_.epoch) return {};
  FramePair pair =
      pair_at(frames_, state_.live ? std::max(time, clock_.time(wall_time()) + kClockStep) : time);
  if (!pair.shown) pair.shown = pair.next;
  if (state_.live && pair.shown) {
    pair.shown->time = std::min(pair.shown->time, time);
    pair.next.reset();
  }
  return pair;
}

Transport StreamPlayer::transport() const {
  const std::scoped_lock lock(lock_);
  Transport now = state_;
  now.time = clock_.time(wall_time());
  return now;
}

void StreamPlayer::control(const ControlEdit& edit) {
  const std::scoped_lock lock(lock_);
  PlayControls& controls = state_.controls;
  edit(controls);
  controls.speed = 1;
  controls.mark_a = controls.mark_b = std::nullopt;
  controls.paused = controls.paused || state_.ended;
  if (!state_.ended) tick(wall_time());
}

void StreamPlayer::seek(double /*time*/) { assert(info_.seekable); }

std::optional<std::string> StreamPlayer::take_warning() {
  const bool silent = video_.file.feed->progress().silence > kLongestSilence;
  const std::scoped_lock lock(lock_);
  if (std::exchange(told_of_silence_, silent) || !silent) return std::nullopt;
  return video_.file.name() + ": waiting for more, as nothing is coming";
}

std::optional<std::string> StreamPlayer::take_failure() {
  const std::scoped_lock lock(lock_);
  return state_.ended ? std::exchange(failure_, std::nullopt) : std::nullopt;
}

std::vector<double> StreamPlayer::take_due_frames() {
  const std::scoped_lock lock(lock_);
  return std::exchange(due_, {});
}

}  // namespace sandreel
