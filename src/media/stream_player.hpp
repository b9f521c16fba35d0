#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "libav/feed.hpp"
#include "media/beat_track.hpp"
#include "media/clock.hpp"
#include "media/video.hpp"
#include "source/source.hpp"

namespace sandreel {

/// A stream or a camera as a source. One that is live shows each frame as it arrives, and drops what it has
/// no time for, in a pause too. Any other is played by its own times, and its writer waits. It does without
/// libmpv, whose queues are made to show every frame, and whose clock follows the sound.
class StreamPlayer final : public LiveSource {
 public:
  /// It starts paused. The video must have a feed, which no other source reads.
  StreamPlayer(const Video& video, Size size, PlayRange range);
  StreamPlayer(const StreamPlayer&) = delete;
  StreamPlayer& operator=(const StreamPlayer&) = delete;
  ~StreamPlayer() override;

  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  FramePair frames_at(std::uint32_t epoch, double time) override;
  float beat(double from, double to) override { return beats_.strength(from, to); }
  bool ended_by(double time) override { return time >= range_.end; }
  std::optional<std::string> take_warning() override;

  [[nodiscard]] Transport transport() const override;
  void control(const ControlEdit& edit) override;
  void seek(double time) override;
  std::optional<std::string> take_failure() override;
  std::vector<double> take_due_frames() override;

 private:
  void read_pictures(Size size);
  void keep_time();
  void play_sound(const SoundSource& source);

  // These need the lock to be held.
  void tick(double wall);
  void follow_live(double wall, double time);
  void set_running(double wall, bool running);

  std::atomic<bool> closing_ = false;
  const Video video_;
  const SourceInfo info_;
  const PlayRange range_;
  BeatTrack beats_;

  mutable std::mutex lock_;
  std::condition_variable changed_;
  Transport state_;
  MediaClock clock_;
  std::deque<Frame> frames_;
  std::optional<Frame> unshown_;  ///< The newest that came during a pause of a live stream.
  std::deque<double> upcoming_;
  std::vector<double> due_;
  std::optional<double> picture_end_;  ///< Once all have been read.
  std::optional<std::string> failure_;
  bool told_of_silence_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace sandreel
