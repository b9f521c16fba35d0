#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

namespace sandreel {

constexpr int kMaxVolume = 100;

/// What the user has asked of playback. Times are in seconds.
struct PlayControls {
  bool paused = true;
  bool loop = false;
  bool muted = false;
  double speed = 1;
  int volume = kMaxVolume;  ///< As mpv has it: the gain is its cube.
  double sound_delay = 0;   ///< Positive puts the sound after the picture.
  bool hidden = false;      ///< The window cannot be seen, so no picture is decoded.

  /// Between the two marks, playback loops.
  std::optional<double> mark_a{};
  std::optional<double> mark_b{};

  [[nodiscard]] float gain() const {
    const float fraction = static_cast<float>(volume) / kMaxVolume;
    return muted ? 0 : fraction * fraction * fraction;
  }

  bool operator==(const PlayControls&) const = default;
};

using ControlEdit = std::function<void(PlayControls&)>;

/// Where playback stands at one instant.
struct Transport {
  PlayControls controls;
  double time = 0;          ///< Of the picture that is due now.
  std::uint32_t epoch = 0;  ///< Counts the seeks and loops. Times in different epochs are unrelated.
  bool running = false;     ///< Whether time is passing.
  bool ended = false;
  bool live = false;         ///< Each frame is due as it arrives, so none is known ahead.
  bool frames_late = false;  ///< Decoding cannot keep up with the sound.
  bool no_sound_device = false;
};

/// The part of the video to play, in seconds.
struct PlayRange {
  double start = 0;
  double end = std::numeric_limits<double>::infinity();
};

}  // namespace sandreel
