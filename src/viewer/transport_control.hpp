#pragma once

#include "support/messages.hpp"
#include "ui/command.hpp"
#include "viewer/playback.hpp"

namespace sandreel {

/// Both carry out a command that has this `value`, and echo it.
void control_transport(ControlAction action, double value, Playback& playback, Messages& messages);
void control_transport(PlayAction action, double value, Playback& playback, Messages& messages);

}  // namespace sandreel
