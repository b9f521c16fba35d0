#pragma once
// The controls of one cue, which the list and the timeline share.

#include <imgui.h>

#include <optional>
#include <string>

#include "params/cue_items.hpp"
#include "ui/context.hpp"

namespace sandreel {

/// What it does, in a few words.
std::string summary_of(const Cues& cues, const CueItem& item);
ImU32 colour_of(const CueItem& item);

/// Seconds as a field shows a length: "1.5".
std::string format_length(double seconds);

/// A field that shows a time as `text`. Returns another, once that has been typed.
std::optional<double> time_field(const UiContext& ui, const char* id, std::string text);

// Each takes the width that is set for the next item, and sends its own edit. All but the first are for a
// placed cue.
void draw_start_field(const UiContext& ui, const CueItem& item);
void draw_length_field(const UiContext& ui, const CueItem& item);
void draw_kind_field(const UiContext& ui, const CueItem& item);

/// Two buttons of this width, which add an opening or a closing at the playhead.
void draw_transition_buttons(const UiContext& ui, float width);

/// To where all of a change has taken effect, or to where anything else begins.
void seek_to(const UiContext& ui, const CueItem& item);

}  // namespace sandreel
