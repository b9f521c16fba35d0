#pragma once

#include <imgui.h>
#include <string>
#include <vector>

#include "ui/context.hpp"

namespace sandreel {

/// What is wrong with the run just now, each as a sentence.
std::vector<std::string> lasting_warnings(const Status::Health& health, const Transport& transport);

/// Draws at the upper right of the picture, whose area has the size `room`: a badge for the views and, unless
/// the `controls` are hidden, for a recording, an export and a freeze.
void draw_badges(const UiContext& ui, ImVec2 room, bool controls);

/// Of a badge or a notice, at most.
float notice_width(ImVec2 room);

/// Draws the notices at its lower left, from `bottom` up.
void draw_notices(const Status& status, float bottom, float width);

/// Figures on the video and the run.
void draw_info(const UiContext& ui, ImVec2 room);

/// The list of keys. Returns false when the user closes it.
bool draw_help();

}  // namespace sandreel
