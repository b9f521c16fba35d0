#pragma once

#include <atomic>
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
#include "media/play_stream.hpp"
#include "media/video.hpp"
#include "source/source.hpp"
#include "source/transport.hpp"

namespace sandreel {

/// A file played by libmpv, as a source: it plays the sound, keeps the clock, and holds the frames, which
/// arrive kFrameLead ahead of the clock.
class Player final : public LiveSource {
 public:
  Player(const Video& video, Size size, PlayRange range, PlayControls controls);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() override { closing_ = true; }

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
    std::int64_t epoch;
    std::optional<double> sound_time;
    double wall;
    bool finished;
  };

  /// What is known of an epoch's PlayStream.
  struct StreamStatus {
    bool open = false;
    std::optional<double> key_time{};
    std::optional<double> picture_end{};
    std::optional<std::string> warning{};  ///< For when it has been played to the end.
    std::optional<std::string> failure{};  ///< Likewise.
  };

  static constexpr std::int64_t kNoEpoch = -1;

  MpvSession::Reader reader_for(std::uint32_t epoch, Carriage carriage, double start, double sound_delay);
  void note_stream(std::uint32_t epoch, const PlayStream& stream, const Video& video);
  void receive(const RawPicture& stamped);
  void control_loop(const std::stop_token& stop);
  void control_once();
  void send_requests();
  void send_controls(const PlayControls& wanted);
  void check_ready(const PlayerStatus& status);

  void apply_status(const PlayerStatus& status);

  // These need the lock to be held.
  void begin_epoch(double time);
  void fail(const std::string& cause);
  void recover_or_fail(const std::string& cause);
  [[nodiscard]] std::string why_waiting() const;
  void collect_due(double time);
  [[nodiscard]] bool at_end(double time, bool finished) const;
  void update_rate();

  std::atomic<bool> closing_ = false;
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
  double unfinished_at_ = 0;  ///< When libmpv last had more to play.
  double sound_read_at_ = 0;  ///< When the sound last gave a reading.
  bool ready_ = false;        ///< Whether libmpv has arrived at the start of this epoch.
  std::deque<Frame> frames_;
  std::deque<double> upcoming_;
  std::vector<double> due_;
  std::optional<std::string> failure_;
  std::optional<std::string> warning_;
  StreamStatus stream_;
  Carriage carriage_;
  bool told_of_wait_ = false;  ///< In this epoch.
  bool told_of_length_ = false;
  double decoding_failed_at_ = -1;  ///< The time of the newest frame when libmpv last could not decode one.
  std::atomic<std::uint32_t> wanted_epoch_ = 0;  ///< Readers of any other stop.

  // Only for the control thread: mostly what libmpv was last told.
  PlayControls sent_;
  std::int64_t sent_epoch_ = kNoEpoch;
  bool sent_dropping_ = false;

  MpvSession session_;
  std::jthread control_thread_;
};

}  // namespace sandreel
