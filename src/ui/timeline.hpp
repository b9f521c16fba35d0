#pragma once

#include <imgui.h>
#include <functional>

#include "ui/context.hpp"
#include "ui/cue_lane.hpp"

namespace sandreel {

/// The bar along the window's lower edge: play and pause, the place in the video, speed, loop and sound.
void draw_timeline(const UiContext& ui, CueLane& cues, const std::function<void()>& draw_open, ImVec2 place,
                   ImVec2 size);

}  // namespace sandreel
