#pragma once

namespace sandreel {

enum class Action {
  kTogglePause,
  kSeekBy,
  kSeekTo,
  kScaleSpeed,
  kSetSpeed,
  kToggleLoop,
  kToggleMute,
  kToggleFullscreen,
  kLeaveFullscreen,
  kTogglePanel,
  kQuit,
};

/// Something that the user asked for, by a key or a control.
struct Command {
  Action action;
  double value = 0;  ///< Seconds, or a speed or a factor of it.
};

constexpr double kSlowestSpeed = 0.25;
constexpr double kFastestSpeed = 4;

}  // namespace sandreel
