#include "film/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/quitting.hpp"

namespace sandreel {
namespace {
constexpr double kLongestQueue = 0.4;     // seconds
constexpr double kMaxQueuedPixels = 4e7;  // 160 MB
constexpr double kLongestGap = 1;  // seconds: a longer gap, as when the program was stopped, is left out
}  // namespace

Recorder::Recorder(FilmSpec spec, bool with_sound) : interval_(1 / av_q2d(spec.rate)) {
  spec.live = true;
  spec.draft = Draft::kUsable;
  if (with_sound) {
    spec.sound = [this](Muxer& muxer) {
      auto sound = std::make_unique<LiveSound>(muxer);
      sound_ = sound.get();
      return sound;
    };
  }
  film_ = open_film(spec);
  report_ = std::async(std::launch::async, &Recorder::run, this);
}

// Pictures and frames come at nearly one rate. Rounding each picture's time to a frame would drop and
// double pictures by turns wherever they fall between two frames, so a picture takes the next frame for as
// long as that is less than a frame off.
bool Recorder::wants(double wall) const {
  if (queue_.closed()) return false;
  return next_frame_ == 0 || (wall > taken_at_ + 0.7 * interval_ && wall > began_ + seconds() - interval_);
}

void Recorder::add(double wall, ColourPicture picture, const SoundPosition& sound, bool moving) {
  if (next_frame_ == 0) {
    began_ = wall;
  } else if (wall > taken_at_ + kLongestGap + interval_) {
    began_ += wall - taken_at_ - interval_;
  }
  taken_at_ = wall;
  const long frame = std::max(next_frame_, static_cast<long>((wall - began_) / interval_));
  if (std::exchange(was_moving_, moving) && moving) repeated_ += frame - next_frame_;
  next_frame_ = frame + 1;

  if (queue_.load() > 1) {
    picture = {};
    ++dropped_;
  }
  const auto pixels = static_cast<double>(picture.pixels.size());
  queue_.push({frame, std::move(picture), sound},
              pixels > 0 ? std::max(interval_ / kLongestQueue, pixels / kMaxQueuedPixels) : 0);
}

void Recorder::encode(const QueuedPicture& queued, bool behind) {
  for (; written_ < queued.frame; ++written_) film_->repeat(behind || quit_overdue());
  if (sound_ != nullptr) sound_->follow(queued.sound);
  if (queued.picture.pixels.empty()) {
    film_->repeat(true);
  } else if (quit_overdue() && written_ > 0) {
    film_->repeat(true);
    ++dropped_;
  } else {
    film_->write(queued.picture);
  }
  ++written_;
}

Recorder::Report Recorder::run() {
  Report report;
  try {
    while (const std::optional<QueuedPicture> queued = queue_.pop()) encode(*queued, queue_.load() > 0.5);
    if (film_->close() > 0) {
      film_->commit(Ending::kComplete);
    } else {
      report.failure = "the recording was stopped before its first picture";
    }
  } catch (const std::exception& problem) {
    queue_.close();
    report.failure = problem.what() + salvage(*film_);
  }
  report.name = film_->name();
  report.seconds = static_cast<double>(written_) * interval_;
  report.dropped = dropped_;
  report.repeated = repeated_;
  film_.reset();
  return report;
}

std::optional<Recorder::Report> Recorder::report() const {
  if (!ready(report_)) return std::nullopt;
  return report_.get();
}

Recorder::Report Recorder::wait() {
  stop();
  return report_.get();
}

}  // namespace sandreel
