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
void draw_badges(const Status& status, const Views& views, ImVec2 room, bool controls);

/// Draws all notices, at its lower left. While `offering`, one of them offers the newest unsaved look; that
/// ends with an answer.
void draw_notices(const UiContext& ui, ImVec2 room, bool& offering);

/// Figures on the video and the run.
void draw_info(const Status& status, ImVec2 room);

/// The list of keys. Returns false when the user closes it.
bool draw_help();

}  // namespace sandreel
