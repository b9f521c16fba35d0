#pragma once

#include <SDL_events.h>

#include <optional>
#include <string>
#include <vector>

#include "ui/context.hpp"

namespace sandreel {

/// The command that a key press or a typed character stands for, if any. `repeated` says that the key is
/// being held.
std::optional<Command> command_for(const SDL_Event& event, bool repeated);

/// Some keys, or a gesture of the mouse, and what they do.
struct KeyHelp {
  const char* heading;
  std::string keys;
  const char* meaning;
};

std::vector<KeyHelp> key_help();

/// The same, as lines of text.
std::string describe_keys();

}  // namespace sandreel
