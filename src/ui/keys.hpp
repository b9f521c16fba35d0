#pragma once

#include <SDL_events.h>

#include <optional>
#include <string>

#include "ui/command.hpp"

namespace sandreel {

/// The command that a key press stands for, if any.
std::optional<Command> command_for(const SDL_KeyboardEvent& press);

/// A line for each binding.
std::string describe_keys();

}  // namespace sandreel
