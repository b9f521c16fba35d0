#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "media/beat_track.hpp"
#include "media/clock.hpp"
#include "media/mpv_session.hpp"
#include "media/video.hpp"
#include "source/source.hpp"
#include "source/transport.hpp"

namespace sandreel {

/// A file played by libmpv, as a source: it plays the sound, keeps the clock, and holds the frames, which
/// arrive kFrameLead ahead of the clock.
class Player final : public LiveSource {
 public:
  Player(const Video& video, Size size, PlayRange range, PlayControls controls);

  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  FramePair frames_at(std::uint32_t epoch, double time) override;
  float beat(double from, double to) override { return beats_.strength(from, to); }
  bool ended_by(double time) override {
    return time >= std::min(range_.end, info_.duration.value_or(range_.end));
  }
  std::optional<std::string> take_warning() override;

  [[nodiscard]] Transport transport() const override;
  void control(const ControlEdit& edit) override;
  void seek(double time) override;
  std::optional<std::string> take_failure() override;

  std::vector<double> take_due_frames() override;

 private:
  /// What the control thread read from libmpv in one round.
  struct PlayerStatus {
    std::uint32_t epoch;
    std::optional<double> sound_time;
    double wall;
    bool finished;
  };

  void receive(const RawPicture& stamped);
  void control_loop(const std::stop_token& stop);
  void send_requests();
  void send_controls(const PlayControls& wanted);
  void check_ready(const PlayerStatus& status);
  [[nodiscard]] std::optional<Frame> decode_shown(double time) const;
  void check_length(const PlayerStatus& status);
  void apply_status(const PlayerStatus& status);

  // These need the lock to be held.
  void begin_epoch(double time);
  void fail(const std::string& cause);
  void collect_due(double time);
  [[nodiscard]] bool at_end(double time, bool finished) const;
  void update_rate();

  const Video video_;
  const SourceInfo info_;
  const Size size_;
  const PlayRange range_;
  BeatTrack beats_;

  mutable std::mutex lock_;
  Transport state_;
  MediaClock clock_;
  double epoch_start_ = 0;
  double epoch_wall_ = 0;
  double sound_read_at_ = 0;  ///< When the sound last gave a reading.
  bool ready_ = false;        ///< Whether libmpv has arrived at the start of this epoch.
  std::deque<Frame> frames_;
  std::deque<double> upcoming_;
  std::vector<double> due_;
  std::optional<std::string> failure_;
  std::optional<std::string> warning_;
  std::optional<std::string> closed_because_;  ///< Why libmpv has closed the file, if it has.

  // Only for the control thread: mostly what libmpv was last told.
  PlayControls sent_;
  std::uint32_t sent_epoch_ = 0;
  bool sent_dropping_ = false;
  bool length_checked_ = false;

  MpvSession session_;
  std::jthread control_thread_;
};

}  // namespace sandreel
