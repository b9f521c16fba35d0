#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "engine/engine.hpp"
#include "media/frame_pair.hpp"
#include "media/frame_reader.hpp"
#include "media/video.hpp"

namespace sandreel {

/// Runs the engine through a video as fast as it can, with no sound and no clock.
class OfflineRun {
 public:
  /// Throws Error if the video has no picture that can be read.
  OfflineRun(const Video& video, const Params& params, std::uint64_t seed, double start);

  /// The start that was asked for, moved on to a frame of the video if one is about to come, so that
  /// times a whole number of frames later show its pictures and not fades between them.
  [[nodiscard]] double start() const { return start_; }

  /// The particles at a time no earlier than the last; nothing once the picture has ended. At the start
  /// they have already formed the picture.
  std::optional<Snapshot> at(double time);

  /// A warning, once the video has ended, if that was well before the file said it would.
  [[nodiscard]] const std::optional<std::string>& cut_short() const { return cut_short_; }

 private:
  /// Reads as far as it must to know them.
  FramePair frames_at(double time);
  void reach_end();
  [[nodiscard]] double end_time() const;

  FrameReader reader_;
  Engine engine_;
  Video video_;
  double start_;
  int forming_steps_;  ///< Still to be taken before the first frame.
  bool read_all_ = false;
  std::optional<std::string> cut_short_;
  std::deque<Frame> frames_;  ///< From the one that is on show.
};

}  // namespace sandreel
