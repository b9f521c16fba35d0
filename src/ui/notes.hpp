#pragma once

#include <imgui.h>

#include "ui/choices.hpp"

namespace sandreel {

/// The words that stand over the picture, whose room has this size: messages, and marks for a recording,
/// an export, a freeze and each view.
void draw_notes(const Status& status, const Views& views, ImVec2 room);

/// Figures on the video and the run.
void draw_info(const Status& status, ImVec2 room);

/// The list of keys. Returns false when the user closes it.
bool draw_help();

}  // namespace sandreel
