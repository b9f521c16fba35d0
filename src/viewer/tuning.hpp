#pragma once

#include <cstdint>
#include <filesystem>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "engine/count_finder.hpp"
#include "store/presets.hpp"
#include "support/messages.hpp"
#include "ui/status.hpp"
#include "viewer/viewer.hpp"

namespace sandreel {

/// Tracks the parameters that the panel edits: their preset, its file, and undo and redo.
class Tuning {
 public:
  /// `may_use_gpu` says that the count could go far higher.
  Tuning(const PlayOptions& options, bool may_use_gpu, Params& params, Messages& messages);

  /// These throw Error, and then change nothing. `pick` takes a built-in or a saved preset, for the part of
  /// the show at
  /// `time`. A file, or a preset with cues of its own, replaces all.
  void pick(const std::string& name, double time);
  void open(const std::filesystem::path& path);

  /// Writes the preset in the background; `finish` waits for that.
  void save(const std::string& name, bool replace);
  void save_as(const std::filesystem::path& path);
  void finish();

  /// If the user has changed the look and not saved it, it is kept to be offered the next time.
  void keep_changes();
  void discard_unsaved(const std::filesystem::path& path);

  /// Takes the preset for new footage, unless the user has picked or changed anything since the last choice.
  void follow(const AutoPreset& choices, Footage footage);

  /// While the count is automatic, this may change it, which is no step to undo. That ends when the user
  /// changes
  /// anything.
  void observe(const StepCost& step);

  [[nodiscard]] bool will_lower_count() const { return counting_ && finder_ && finder_->can_fall(); }

  /// The physics to read frames for. Reading finer ones breaks the sound, so a count that was found asks for
  /// none.
  [[nodiscard]] Physics physics_to_read_for() const;

  /// Sets the controls' `hold` to 0, or back to what it was.
  void toggle_hold(Params& controls);

  void undo() { step(undo_, redo_, "Nothing to undo"); }
  void redo() { step(redo_, undo_, "Nothing to redo"); }

  /// Makes the changes so far one step to undo. Call it when no control is in use.
  void commit_changes();

  /// Loads the preset again if its file has changed, and lists presets that were saved from elsewhere.
  void watch(double wall);

  void describe(Status& status) const;

 private:
  struct Entry {
    Params params;
    Preset preset;
    std::optional<std::filesystem::path> file;

    bool operator==(const Entry&) const = default;
  };
  using FileStamp = std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

  void start_counting();
  [[nodiscard]] bool has_found_count() const {
    return finder_ && !picked_ && params_.particles == finder_->count();
  }
  void load(const std::string& name, const std::string& source, std::optional<double> time);
  void step(std::vector<Entry>& from, std::vector<Entry>& to, const char* when_empty);
  void advance_to(const Entry& entry);
  void apply(const Entry& entry);
  void list_presets(const std::vector<std::string>& saved);
  [[nodiscard]] FileStamp stamp() const;

  Params& params_;
  Messages& messages_;
  Entry current_;
  Params given_;  ///< By the command line, or by the choice of `auto`.
  std::vector<std::filesystem::path> unsaved_ = unsaved_looks();
  float last_hold_ = 1;
  bool picked_ = false;                ///< The user has loaded a preset.
  std::optional<CountFinder> finder_;  ///< If the user has named no preset and no count.
  bool counting_ = false;
  int reading_margin_;  ///< Frames are read for so many times the preset's count.
  int count_to_read_for_ = 0;
  std::vector<Entry> undo_;
  std::vector<Entry> redo_;
  std::vector<std::string> names_;
  FileStamp loaded_;
  FileStamp last_seen_;
  double watched_at_ = 0;
  double listed_at_ = 0;
  std::future<std::vector<std::string>> listing_;
  std::future<Entry> saving_;
};

}  // namespace sandreel
