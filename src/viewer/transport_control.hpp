#pragma once

#include "ui/command.hpp"
#include "viewer/messages.hpp"
#include "viewer/playback.hpp"

namespace sandreel {

/// Carries out a command for the playback, and echoes it. Returns false for any other command.
bool control_transport(const Command& command, Playback& playback, Messages& messages);

}  // namespace sandreel
