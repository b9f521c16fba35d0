#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "document/session.hpp"
#include "params/params.hpp"

/// All the ways in which a Document changes, whoever asks: the panel, a key, the mouse, a file or the player.
namespace sandreel::edit {

/// Sets parameters at the playhead: in the take that is being written, or else in the cue that is in effect.
struct Set {
  ParamValues values;
};
/// The same, from a controller. A turn is one step to undo, however long it lasts, and it leaves the steps of
/// other edits alone.
struct Turn {
  ParamValues values;
  double wall = 0;
};
/// Sets `hold` to 0, or back to what it was.
struct ToggleHold {};
/// Only a take keeps it.
struct UseTool {
  ToolEvent event;
};

/// For the whole show. With none, the number stops following.
struct SetFollow {
  int row = 0;
  std::optional<Follow> follow{};
};

struct AddCue {};
struct SetCues {
  Cues cues;
};
struct ToggleTake {};

/// A built-in or saved preset, for the part of the show at the playhead. One with cues replaces the show.
struct PickPreset {
  std::string name;
};
/// Replaces the show.
struct Open {
  PresetChoice choice;
  std::optional<int> count{};  ///< As in a Session.
};
/// The file that the show came from has changed.
struct Reload {};
struct Save {
  std::filesystem::path file;
  bool replace = false;
};
/// Deletes one of the unsaved shows.
struct Discard {
  std::filesystem::path file;
};

/// The edits since the last of these, such as those of one drag, are one step to undo.
struct EndStep {};
struct Undo {};
struct Redo {};

// These four are no steps to undo.

/// An input has begun to play.
struct SetSource {
  InputList source;
  std::optional<Footage> footage{};  ///< If it was looked at.
  bool still = false;
};
struct MovePlayhead {
  double time = 0;
  std::uint32_t epoch = 0;  ///< The source's, which each seek changes.
};
struct SetViews {
  Views views;
};
/// The count that this machine was found to play.
struct FoundCount {
  int particles = 0;
};

}  // namespace sandreel::edit

namespace sandreel {

using Edit = std::variant<edit::Set, edit::Turn, edit::ToggleHold, edit::UseTool, edit::SetFollow,
                          edit::AddCue, edit::SetCues, edit::ToggleTake, edit::PickPreset, edit::Open,
                          edit::Reload, edit::Save, edit::Discard, edit::EndStep, edit::Undo, edit::Redo,
                          edit::SetSource, edit::MovePlayhead, edit::SetViews, edit::FoundCount>;

}  // namespace sandreel
