#pragma once

#include <SDL_events.h>

#include <optional>
#include <vector>

#include "params/tool_event.hpp"
#include "ui/context.hpp"
#include "viewer/layout.hpp"

namespace sandreel {

inline void reset_camera(Look& look) {
  look.zoom = 1;
  look.pan_x = look.pan_y = 0;
}

/// The mouse on the picture, where it uses the tools and moves the camera.
class Pointer {
 public:
  /// Takes every key event. SDL_GetModState gives the current state, which is wrong for a click that has
  /// waited in the queue.
  void track_modifiers(const SDL_KeyboardEvent& key) { modifiers_ = key.keysym.mod; }
  /// Takes the events that the controls have let through, and returns what one does to the particles.
  std::optional<ToolEvent> handle(const SDL_Event& event, const Layout& layout, Look& look,
                                  std::vector<Command>& commands);

 private:
  std::optional<Tool> press(const SDL_MouseButtonEvent& button, std::vector<Command>& commands);
  void zoom(float notches, const Layout& layout, Look& look) const;

  Tool held_ = Tool::kNone;
  glm::vec2 pan_{};    ///< While panning.
  glm::vec2 point_{};  ///< In the window.
  Uint16 modifiers_ = 0;
  bool panning_ = false;
};

}  // namespace sandreel
