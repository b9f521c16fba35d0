#pragma once

#include <imgui.h>

#include "ui/context.hpp"

namespace sandreel {

/// Draws over the picture, whose area has the size `room`: messages, and badges for a recording, an export, a
/// freeze and each view.
void draw_messages(const Status& status, const Views& views, ImVec2 room);

/// Figures on the video and the run.
void draw_info(const Status& status, ImVec2 room);

/// The list of keys. Returns false when the user closes it.
bool draw_help();

}  // namespace sandreel
