#pragma once

#include "support/messages.hpp"
#include "ui/context.hpp"
#include "viewer/playback.hpp"

namespace sandreel {

/// Both run a command that has this `value`, and echo it.
void control_transport(ControlAction action, double value, Playback& playback, Messages& messages);
void control_transport(PlayAction action, double value, Playback& playback, Messages& messages);

}  // namespace sandreel
