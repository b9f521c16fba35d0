#pragma once

#include <string>

namespace sandreel {

enum class Action {
  // For the playback.
  kTogglePause,
  kSeekBy,
  kSeekTo,
  kStepFrame,
  kScaleSpeed,
  kSetSpeed,
  kChangeVolume,
  kSetVolume,
  kToggleMute,
  kDelaySound,
  kToggleLoop,
  kMark,
  kToggleFreeze,
  kSingleStep,

  // For the controls themselves.
  kTogglePanel,
  kToggleHelp,
  kToggleInfo,
  kChooseFile,
  kEscape,

  // For the rest of the viewer.
  kOpen,
  kToggleFullscreen,
  kResetCamera,
  kLoadPreset,
  kSavePreset,
  kUndo,
  kRedo,
  kCopyCall,
  kScreenshot,
  kToggleRecording,
  kExport,
  kCancelExport,
  kComplain,
  kQuit,
};

/// Something that the user asked for, by a key or a control.
struct Command {
  Action action;
  double value = 0;    ///< An amount; or, for a picture or a recording, 1 to take in the whole window.
  std::string text{};  ///< A path, a name or a message.
};

constexpr double kSlowestSpeed = 0.25;
constexpr double kFastestSpeed = 4;
constexpr int kLoudest = 100;

}  // namespace sandreel
