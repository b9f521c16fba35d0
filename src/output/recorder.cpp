#include "output/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sandreel {
namespace {
constexpr double kLongestQueue = 0.4;                // seconds
constexpr std::size_t kMostQueuedPixels = 40000000;  // 160 MB
constexpr double kLongestGap = 1;  // seconds without a picture, as when the program was stopped, that count
}  // namespace

Recorder::Recorder(FilmSpec spec, bool with_sound) : interval_(1 / av_q2d(spec.rate)) {
  spec.live = true;
  if (with_sound) {
    spec.sound = [this](Muxer& muxer) {
      auto sound = std::make_unique<LiveSound>(muxer);
      sound_ = sound.get();
      return sound;
    };
  }
  film_ = open_film(spec);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

// Pictures and frames come at nearly one rate. Rounding each picture's time to a frame would drop and
// double pictures by turns wherever they fall between two frames, so a picture takes the next frame for as
// long as that is less than a frame off.
bool Recorder::wants(double wall) const {
  if (thread_.get_stop_token().stop_requested()) return false;
  return next_frame_ == 0 || (wall > taken_at_ + 0.7 * interval_ && wall > began_ + seconds() - interval_);
}

void Recorder::add(double wall, ColourPicture picture, const Cue& cue) {
  if (next_frame_ == 0) {
    began_ = wall;
  } else if (wall > taken_at_ + kLongestGap + interval_) {
    began_ += wall - taken_at_ - interval_;
  }
  taken_at_ = wall;
  const long frame = std::max(next_frame_, static_cast<long>((wall - began_) / interval_));
  next_frame_ = frame + 1;

  const std::scoped_lock lock(lock_);
  if (report_) return;
  if (queued_pictures_ * interval_ > kLongestQueue || queued_pixels_ > kMostQueuedPixels) {
    picture = {};
    ++dropped_;
  }
  queued_pictures_ += picture.pixels.empty() ? 0 : 1;
  queued_pixels_ += picture.pixels.size();
  queue_.push_back({frame, std::move(picture), cue});
  changed_.notify_one();
}

void Recorder::encode(const Shot& shot, bool behind) {
  for (; written_ < shot.frame; ++written_) film_->repeat(behind);
  if (sound_ != nullptr) sound_->follow(shot.cue);
  if (shot.picture.pixels.empty()) {
    film_->repeat(true);
  } else {
    film_->write(shot.picture);
  }
  ++written_;
}

void Recorder::run(const std::stop_token& stop) {
  Report report;
  try {
    std::unique_lock lock(lock_);
    while (changed_.wait(lock, stop, [this] { return !queue_.empty(); })) {
      const Shot shot = std::move(queue_.front());
      queue_.pop_front();
      queued_pictures_ -= shot.picture.pixels.empty() ? 0 : 1;
      queued_pixels_ -= shot.picture.pixels.size();
      const bool behind = queued_pictures_ * interval_ > kLongestQueue / 2;
      lock.unlock();
      encode(shot, behind);
      lock.lock();
    }
    lock.unlock();
    if (film_->close() > 0) {
      film_->commit(Ending::kComplete);
    } else {
      report.failure = "the recording was stopped before its first picture";
    }
  } catch (const std::exception& problem) {
    report.failure = problem.what() + salvage(*film_);
  }
  report.path = film_->path();
  report.seconds = static_cast<double>(written_) * interval_;
  report.dropped = dropped_;
  film_.reset();
  const std::scoped_lock lock(lock_);
  report_ = report;
}

std::optional<Recorder::Report> Recorder::report() const {
  const std::scoped_lock lock(lock_);
  return report_;
}

Recorder::Report Recorder::wait() {
  stop();
  thread_.join();
  return report().value();
}

}  // namespace sandreel
