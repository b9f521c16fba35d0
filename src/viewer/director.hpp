#pragma once

#include <filesystem>
#include <future>
#include <optional>

#include "params/take_writer.hpp"
#include "support/messages.hpp"

namespace sandreel {

/// Stands between the controls and the show. The controls edit the parameters as they are at the playhead,
/// and this puts each change where it belongs: in a cue, or, while writing, in a take.
class Director {
 public:
  Director(Params& show, Params& controls, Messages& messages)
      : show_(show), controls_(controls), shown_(controls), messages_(messages) {}

  /// Takes in the changes to the controls, and then sets them for this time. Call it before and after
  /// anything else changes the show.
  void update(double time);

  void add_mark(double time);

  /// Throws Error if there is nowhere to save the take.
  void toggle_writing();
  [[nodiscard]] bool writing() const { return writer_.has_value(); }
  void note(const ToolEvent& event);

  /// In a take, a preset is a move of all the sliders at once.
  void perform(const Params& preset);

  /// For a new input, which ends any take. One that is `poured_in` gets that opening, unless the user has set
  /// one.
  void prepare_for(bool poured_in);

  /// While writing, saves the show in the background every so often.
  void save_if_due(double wall);

  /// Stops writing, and waits for the last save.
  void finish();

 private:
  void await_save();

  Params& show_;
  Params& controls_;
  Params shown_;  ///< What the controls were last set to.
  Messages& messages_;
  double time_ = 0;
  bool chose_opening_ = false;

  std::optional<TakeWriter> writer_;
  std::filesystem::path path_;
  Params saved_;
  bool has_file_ = false;
  bool failing_ = false;
  double saved_at_ = 0;
  std::future<void> saving_;
};

}  // namespace sandreel
