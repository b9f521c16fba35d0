#pragma once
// The cues as the user handles them: each placed one by itself, and each take as a whole.

#include <vector>

#include "params/cues.hpp"

namespace sandreel {

struct CueItem {
  int index = 0;  ///< Of its first cue.
  int take = 0;   ///< 0 for a placed cue.
  double start = 0;
  double end = 0;
  Transition transition = Transition::kNone;
};

/// In order of their starts.
std::vector<CueItem> items_of(const Cues& cues);

// Each returns the cues that the item is of, changed.
Cues moved_to(const Cues& cues, const CueItem& item, double start);
Cues without(const Cues& cues, const CueItem& item);

// These two are for a placed cue. An opening or a closing is never made too short to happen.
Cues with_length(const Cues& cues, const CueItem& item, double seconds);
Cues with_transition(const Cues& cues, const CueItem& item, Transition kind);

/// Adds an opening or a closing, in place of any that begins then. It is over by `limit`, if that leaves it
/// time.
Cues with_transition_at(const Cues& cues, double time, Transition kind, double limit);

}  // namespace sandreel
