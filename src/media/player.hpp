#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "media/clock.hpp"
#include "media/listener.hpp"
#include "media/mpv_session.hpp"
#include "media/video.hpp"
#include "source/source.hpp"
#include "source/transport.hpp"

namespace sandreel {

/// Any video as the window's source: it paces a FrameReader, plays the sound, and keeps the clock.
///
/// libmpv plays whatever can wait for it. Frames then arrive kFrameLead ahead of the clock, which follows the
/// sound. A live stream goes round libmpv, whose queues are made to show every frame: each is shown as it
/// arrives, and the clock follows the stream, in a pause too.
class Player final : public LiveSource {
 public:
  /// No other source may read the video's feed, if it has one.
  Player(const Video& video, Size size, PlayRange range, PlayControls controls);
  ~Player() override { closing_ = true; }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  FramePair frames_at(std::uint32_t epoch, double time) override;
  SoundLevels sound(double from, double to) override { return listener_.levels(from, to); }
  bool ended_by(double time) override { return time >= end_; }
  std::optional<std::string> take_warning() override;

  [[nodiscard]] Transport transport() const override;
  void control(const ControlEdit& edit) override;
  void seek(double time) override;
  std::optional<std::string> take_failure() override;
  std::vector<double> take_due_frames() override;

 private:
  /// One read of the video, from a start or a seek on.
  struct Pass {
    double start;
    double began;        ///< The wall time.
    bool open = false;   ///< Its first frame has been decoded,
    bool ready = false;  ///< and has arrived.
    bool told_of_wait = false;
    std::optional<double> picture_end{};
    std::optional<std::string> warning{};  ///< For when it has been played to the end.
    std::optional<std::string> failure{};  ///< Likewise.
  };

  // Each of these runs on one of the threads.
  void control_loop(const std::stop_token& stop);
  void control_once();
  void send_requests();
  MpvSession::Reader reader_for(std::int64_t pass, double start, double sound_delay);
  void receive(const std::uint8_t* pixels, std::ptrdiff_t stride);
  void read_live_frames(std::int64_t pass, double start);
  void play_live_sound(std::int64_t pass, const SoundSource& source);

  [[nodiscard]] bool is_over(std::int64_t pass) const { return closing_ || pass != passes_; }
  [[nodiscard]] std::optional<double> known_end() const;
  [[nodiscard]] Video video_for(std::int64_t pass) const;

  // These need the lock to be held.
  void begin_pass(double time);
  void add_frame(Frame frame);
  void collect_due(double time);
  void follow_feed();
  void check_ready();
  void check_end(bool finished);
  void finish();
  void fail(const std::string& cause);
  void update_rate();

  std::atomic<bool> closing_ = false;
  const Video video_;
  const SourceInfo info_;
  const Size size_;
  const PlayRange range_;
  const double end_;  ///< Of the range or the video, if either has one.
  Listener listener_;

  mutable std::mutex lock_;
  Transport state_;
  MediaClock clock_;
  std::atomic<std::int64_t> passes_ = 1;  ///< The number of the current one.
  Pass pass_;
  bool buffering_ = false;    ///< A stream that is not live has too little ahead to play on.
  double held_back_ = 0;      ///< Seconds for which a live picture waits for a slow sound device.
  double sound_read_at_ = 0;  ///< When the sound last gave a reading.
  std::deque<Frame> frames_;
  std::deque<double> upcoming_;
  std::vector<double> due_;
  std::optional<std::string> failure_;
  std::optional<std::string> warning_;
  bool told_of_length_ = false;

  // The control thread's.
  std::int64_t started_pass_ = 0;
  std::vector<std::jthread> live_threads_;
  MpvSession session_;
  std::jthread control_thread_;
};

}  // namespace sandreel
