#pragma once

#include <optional>
#include <set>

#include "params/params.hpp"

namespace sandreel {

/// Writes a performance into a show's cues, as a sound editor writes automation. From a parameter's first
/// move until the writing stops, it replaces what earlier takes did with that parameter. Marks are never
/// changed.
class TakeWriter {
 public:
  /// Comes before the others, as often as the time changes. A jump begins another take.
  void advance(Cues& cues, double time);

  /// For the parameters that differ.
  void write(Cues& cues, const Params& before, const Params& after);
  void write(Cues& cues, const ToolEvent& event);

  /// Lets go of any tool, so that none is left held.
  void finish(Cues& cues);

 private:
  /// Of earlier takes.
  void erase_until(Cues& cues, double time);
  static void end_earlier_stroke(Cues& cues, double time);

  int take_ = 0;
  double time_ = 0;
  double erased_until_ = 0;
  std::set<int> moved_;  ///< Rows of the table of parameters.
  std::optional<ToolEvent> held_;
};

}  // namespace sandreel
