#pragma once

#include <string>
#include <variant>

namespace sandreel {

/// Changes one of the PlayControls.
enum class ControlAction {
  kTogglePause,
  kScaleSpeed,
  kSetSpeed,
  kChangeVolume,
  kSetVolume,
  kToggleMute,
  kDelaySound,
  kToggleLoop,
  kMark
};

/// Moves the playback, or stops its particles.
enum class PlayAction { kSeekBy, kSeekTo, kStepFrame, kToggleFreeze, kSingleStep };

/// Shows or hides part of the controls.
enum class GuiAction { kTogglePanel, kToggleHelp, kToggleInfo, kChooseFile, kEscape };

/// For the rest of the viewer.
enum class ViewerAction {
  kOpen,
  kToggleFullscreen,
  kLeaveFullscreen,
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
  kQuit
};

/// Each kind has one recipient, whose switch the compiler holds to be complete.
using Action = std::variant<ControlAction, PlayAction, GuiAction, ViewerAction>;

/// Something that the user asked for, by a key or a control.
struct Command {
  Action action;
  double value = 0;    ///< An amount; or, for a picture or a recording, 1 to take in the whole window.
  std::string text{};  ///< A path, a name or a message.
};

constexpr double kSlowestSpeed = 0.25;
constexpr double kFastestSpeed = 4;

}  // namespace sandreel
