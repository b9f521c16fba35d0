#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "params/params.hpp"
#include "snapshot/views.hpp"
#include "ui/status.hpp"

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
enum class GuiAction { kTogglePanel, kToggleHelp, kToggleInfo, kTypePath, kAskPresetName, kEscape };

/// Chooses what plays, or a file to read or write.
enum class FileAction { kOpen, kPaste, kSkip, kCancelLoading, kChooseFiles, kChooseSaveFile };

/// For the rest of the viewer.
enum class ViewerAction {
  kToggleFullscreen,
  kLeaveFullscreen,
  kResetCamera,
  kLoadPreset,
  kSavePreset,
  kRestoreUnsaved,
  kDiscardUnsaved,
  kToggleHold,
  kAddCue,
  kToggleWriting,
  kShowTitle,
  kListFonts,
  kUndo,
  kRedo,
  kCopyCall,
  kScreenshot,
  kToggleRecording,
  kExport,
  kCancelExport,
  kShowError,
  kQuit
};

/// Each kind has one handler, so the compiler checks that its switch is complete.
using Action = std::variant<ControlAction, PlayAction, GuiAction, FileAction, ViewerAction>;

/// Something that the user asked for, by a key or a control.
struct Command {
  Action action;
  /// An amount; or 1 for a picture or a recording of the whole window, and for a preset that may be replaced.
  double value = 0;
  std::string text{};  ///< A name or a message.
  std::vector<std::filesystem::path> paths{};
};

constexpr double kSlowestSpeed = 0.25;
constexpr double kFastestSpeed = 4;

/// What to export. A 0 means the video's own value, or the default of `sandreel render`.
struct ExportSettings {
  const char* extension = ".mp4";
  float aspect = 0;
  bool fill = false;
  bool transparent = false;
  int short_side = 0;
  int fps = 0;
  int quality = 0;
  int megabytes = 0;
};

/// All that the controls edit in place.
struct UiSettings {
  Params params;  ///< As they are at the playhead, with all the cues.
  Views views{};
  ExportSettings film{};
  bool record_panel = false;
  SolverChoice solver = SolverChoice::kAuto;
  std::string title{};
  std::string font{};
};

/// What each part of the controls reads and edits, and where it sends commands.
struct UiContext {
  const Status& status;
  UiSettings& settings;
  std::vector<Command>& commands;

  void send(Action action, double value = 0) const { commands.push_back({action, value}); }
  void open(const std::filesystem::path& name) const {
    commands.push_back({FileAction::kOpen, 0, "", {name}});
  }
  void send(Action action, std::string text) const { commands.push_back({action, 0, std::move(text)}); }
};

}  // namespace sandreel
