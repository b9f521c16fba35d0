#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/playhead.hpp"
#include "engine/worker.hpp"
#include "media/player.hpp"
#include "ui/status.hpp"

namespace sandreel {

/// One video in play: its sound and frames, and the particles that follow them. It holds the first frame
/// until the particles have formed it on the screen.
class Playback {
 public:
  /// The built-in demo has no path.
  Playback(Video video, std::optional<std::filesystem::path> path, PlayRange range, const Params& params,
           std::uint64_t seed);

  [[nodiscard]] const Video& video() const { return video_; }
  [[nodiscard]] const std::optional<std::filesystem::path>& path() const { return path_; }
  [[nodiscard]] PlayRange range() const { return range_; }
  [[nodiscard]] Status::Source source() const;
  Player& player() { return player_; }

  /// The wait for the first picture does not count as a pause.
  [[nodiscard]] Transport transport() const;
  void control(const ControlEdit& edit);
  void pause();
  [[nodiscard]] bool starting() const { return starting_; }

  /// Freezing pauses too, and playing thaws.
  void freeze(bool on);
  void single_step();
  [[nodiscard]] bool frozen() const { return directions_.frozen; }

  void direct(const Params& params, const Views& views, const Hand& hand, bool unseen);

  /// What is to be drawn now. Rethrows a failure of the simulation.
  const Moment& advance(const Viewing& viewing);

  /// A picture of it has reached the screen, or none is needed.
  void shown(double wall);

 private:
  void send(const Directions& directions);

  Video video_;
  std::optional<std::filesystem::path> path_;
  PlayRange range_;
  Directions directions_;
  Player player_;
  Worker worker_;
  Playhead playhead_;
  std::optional<double> first_shown_;
  bool starting_ = true;
};

}  // namespace sandreel
