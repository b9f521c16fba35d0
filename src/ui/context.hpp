#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "control/controllers.hpp"
#include "document/document.hpp"
#include "params/show.hpp"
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
  kMark,
  kMarkStart,
  kMarkEnd,
  kClearMarks
};

/// Moves the playback, or stops its particles.
enum class PlayAction { kSeekBy, kSeekTo, kStepBeat, kStepFrame, kToggleFreeze, kSingleStep };

/// Shows or hides part of the controls, or needs what only they know.
enum class GuiAction {
  kTogglePanel,
  kToggleTimeline,
  kToggleHelp,
  kToggleInfo,
  kPinLoupe,
  kDropBall,
  kTypePath,
  kAskPresetName,
  kEscape
};

/// Chooses what plays, or a file to read or write.
enum class FileAction {
  kOpen,
  kResume,
  kPaste,
  kRemoveSong,
  kSkip,
  kCancelLoading,
  kChooseFiles,
  kChooseSaveFile
};

/// For the rest of the viewer.
enum class ViewerAction {
  kToggleFullscreen,
  kLeaveFullscreen,
  kSavePreset,
  kShowTitle,
  kListFonts,
  kCopyCall,
  kScreenshot,
  kToggleRecording,
  kExport,
  kCancelExport,
  kShowError,
  kQuit,
  kStay,
  kQuitUnsaved
};

/// Each kind has one handler, so the compiler checks that its switch is complete.
using Action =
    std::variant<ControlAction, PlayAction, GuiAction, FileAction, ViewerAction, ControllerAction, Edit>;

/// Something that the user asked for, by a key or a control.
struct Command {
  Action action;
  /// An amount; or 1 for a picture or a recording of the whole window, and for a preset that may be replaced.
  double value = 0;
  std::string text{};  ///< A name, a message, or a folder for what is unsaved on quitting.
  std::vector<std::filesystem::path> paths{};

  template <typename Kind>
  [[nodiscard]] bool is(Kind kind) const {
    return std::holds_alternative<Kind>(action) && std::get<Kind>(action) == kind;
  }
};

inline edit::Set move_camera(float zoom, glm::vec2 pan) {
  return {{{row_named("zoom"), zoom}, {row_named("pan_x"), pan.x}, {row_named("pan_y"), pan.y}}};
}
inline edit::Set whole_picture() { return move_camera(1, {}); }

constexpr double kShortestLoop = 0.1;  // seconds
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

/// The one number whose value is being typed.
struct TypedNumber {
  unsigned field = 0;  ///< ImGui's id of it, or 0 for none.
  std::string text{};
  bool wants_focus = false;
};

/// What the controls keep for the window alone, and edit in place.
struct UiSettings {
  ExportSettings film{};
  bool record_panel = false;
  SolverChoice solver = SolverChoice::kAuto;
  std::string title{};
  std::string font{};
  TypedNumber typed{};
  bool snap_to_beats = true;
  std::string typed_time{};  ///< Of the field that was last typed in.
};

/// What each part of the controls reads, and where it sends commands.
struct UiContext {
  const Document& document;
  const Status& status;
  UiSettings& settings;
  std::vector<Command>& commands;
  Params params = document.at_playhead();
  Params preset_params = settled_at(document.preset().params, status.transport.time);

  void send(Action action, double value = 0) const { commands.push_back({std::move(action), value}); }
  void set(const ParamSpec& spec, const ParamValue& value) const { send(edit::Set{{{row_of(spec), value}}}); }
  void open(const std::filesystem::path& name) const {
    commands.push_back({FileAction::kOpen, 0, "", {name}});
  }
  void send(Action action, std::string text) const {
    commands.push_back({std::move(action), 0, std::move(text)});
  }
};

}  // namespace sandreel
