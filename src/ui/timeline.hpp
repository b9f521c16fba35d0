#pragma once

#include <vector>

#include "ui/command.hpp"
#include "ui/status.hpp"

namespace sandreel {

/// The bar along the window's lower edge: play and pause, the place in the video, speed, loop and mute.
void draw_timeline(const Status& status, std::vector<Command>& commands);

}  // namespace sandreel
