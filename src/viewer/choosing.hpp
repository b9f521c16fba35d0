#pragma once

#include <SDL_events.h>

#include <filesystem>
#include <optional>
#include <vector>

#include "platform/desktop_dialog.hpp"
#include "platform/window.hpp"
#include "ui/context.hpp"

namespace sandreel {

/// Turns what the desktop hands over into commands: a drop, the clipboard, and the answer of its dialog for
/// files. Where it has no dialog, the command is for the window's own.
class Choosing {
 public:
  Choosing(const Window& window, std::vector<Command>& commands) : window_(window), commands_(commands) {}

  /// Returns whether the event was part of a drop.
  bool handle(const SDL_Event& event);

  /// Throws Error if the clipboard holds no name.
  void paste();

  void ask(DesktopDialog::Kind kind, const Preset& preset);

  void poll();

 private:
  void use_own_dialog(DesktopDialog::Kind kind);

  const Window& window_;
  std::vector<Command>& commands_;
  std::vector<std::filesystem::path> dropped_;
  DesktopDialog dialog_;
  bool has_dialog_ = true;  ///< As far as is known.
};

}  // namespace sandreel
