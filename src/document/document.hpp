#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "document/autosave.hpp"
#include "document/edit.hpp"
#include "document/session.hpp"
#include "params/take.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// What a window has open: the source, the show and the views. It changes only by `apply`, on which undo,
/// takes and saving hang. A show that differs from what it was opened as is written to the unsaved shows as
/// it changes, and stays there when another replaces it.
class Document {
 public:
  /// `preset` is what the look opens as. `count` is as in a Session.
  Document(const PresetChoice& look, const Preset& preset, Messages& messages, std::optional<int> count = {});

  /// Throws Error if a file cannot be read or written, and then the show is as it was.
  void apply(const Edit& edit);

  /// Call it often: it saves in the background.
  void autosave(double wall);
  [[nodiscard]] bool saving() const { return autosave_.busy(); }

  /// Ends any take, and saves now. Shows that cannot be written in their usual place go to `folder`, if one
  /// is given. Returns the file of this show, if it is unsaved. Throws Error if any show is left unwritten.
  std::optional<std::filesystem::path> close(
      const std::optional<std::filesystem::path>& folder = std::nullopt);

  /// The show as it is to be played.
  [[nodiscard]] Params show() const;
  /// The same, with the values that the controls show and change.
  [[nodiscard]] Params at_playhead() const;

  /// The show as it is to be exported or stored: with a take that is being written, as if that ended now.
  [[nodiscard]] Params merged_show() const;

  [[nodiscard]] const InputList& source() const { return source_; }
  [[nodiscard]] const Views& views() const { return views_; }
  [[nodiscard]] const Preset& preset() const { return state_.preset; }  ///< That the show started from.
  [[nodiscard]] const std::optional<Take>& take() const { return take_; }
  [[nodiscard]] bool changed() const { return state_.show != state_.preset.params; }
  [[nodiscard]] bool unsaved() const { return state_.show != state_.opened; }
  [[nodiscard]] std::optional<std::filesystem::path> unsaved_file() const {
    return autosave_.file_of(state_.draft);
  }
  [[nodiscard]] bool can_undo() const { return !undo_.empty(); }
  [[nodiscard]] bool can_redo() const { return !redo_.empty(); }

  /// Whether each source picks its own preset, as the user has picked and changed nothing.
  [[nodiscard]] bool follows_footage() const { return state_.choice.automatic() && !unsaved() && !take_; }
  /// Whether the count is left to what the machine can play, too.
  [[nodiscard]] bool finds_count() const;

  /// Whether the user or their file has given the count.
  [[nodiscard]] bool count_given() const {
    return state_.count || state_.preset.gives_count || state_.show.follows.contains(row_named("particles"));
  }

 private:
  /// What undo brings back.
  struct State {
    Params show;
    std::optional<Params> opened;  ///< What the next two give; nothing if their file is gone.
    PresetChoice choice;
    Preset preset;
    int draft = 0;             ///< Under which the show is autosaved.
    std::optional<int> count;  ///< That the user has set, which stays through the built-in presets.
    bool supersedes =
        true;  ///< It is a later version of the preset's file, and has lost nothing to another preset.
  };

  void on(const edit::Set& set);
  void on(const edit::Turn& turn);
  void on(edit::ToggleHold /*edit*/);
  void on(const edit::UseTool& use);
  void on(const edit::SetFollow& set);
  void on(edit::AddCue /*edit*/);
  void on(const edit::SetCues& set);
  void on(edit::ToggleTake /*edit*/);
  void on(const edit::PickPreset& pick);
  void on(const edit::Open& open);
  void on(edit::Reload /*edit*/);
  void on(const edit::Save& save);
  void on(const edit::Discard& discard);
  void on(edit::EndStep /*edit*/);
  void on(edit::Undo /*edit*/);
  void on(edit::Redo /*edit*/);
  void on(const edit::SetSource& set);
  void on(const edit::MovePlayhead& move);
  void on(const edit::SetViews& set);
  void on(const edit::FoundCount& found);

  [[nodiscard]] Params with_opening(Params show) const;
  State fresh_state(const PresetChoice& choice, const Preset& preset, std::optional<int> count);
  Preset open_file(const PresetChoice& choice);
  [[nodiscard]] bool pick_would_overwrite(const Params& picked) const;
  [[nodiscard]] Follows follows_after(const Preset& picked) const;
  void push_undo();
  void change(Params show);
  void replace(State state);
  void set_state(State state);
  void step(std::vector<State>& from, std::vector<State>& to, const char* when_empty);
  void end_take();
  void note_file(const std::filesystem::path& file, const std::optional<Params>& content);
  void drop_unsaved(std::optional<std::filesystem::path> file);
  void put_changes();

  Messages& messages_;
  InputList source_;
  bool has_source_ = false;
  Views views_;
  edit::MovePlayhead playhead_;
  int drafts_ = 0;
  State state_;
  std::vector<State> undo_;
  std::vector<State> redo_;
  bool in_step_ = false;
  std::map<int, double> turned_at_;  ///< The wall times, by row, at which turns last changed the show.
  std::optional<Take> take_;
  Footage footage_ = Footage::kSilhouettes;
  bool pours_stills_;
  float last_hold_ = 1;

  Autosave autosave_;
  double saved_at_ = 0;  ///< Wall time.
  double stored_position_ = 0;
  bool session_changed_ = false;
  bool take_changed_ = false;
  bool failing_ = false;
};

}  // namespace sandreel
