#pragma once

#include <SDL_events.h>

#include <optional>
#include <vector>

#include "params/tool_event.hpp"
#include "ui/context.hpp"
#include "viewer/layout.hpp"

namespace sandreel {

/// The mouse on the picture, where it uses the tools and moves the camera.
class Pointer {
 public:
  /// Takes every key event. SDL_GetModState gives the current state, which is wrong for a click that has
  /// waited in the queue.
  void track_modifiers(const SDL_KeyboardEvent& key) { modifiers_ = key.keysym.mod; }
  /// Takes the events that the controls have let through.
  void handle(const SDL_Event& event, const Layout& layout, const Document& document,
              std::vector<Command>& commands);

  [[nodiscard]] bool panning() const { return panning_; }

 private:
  std::optional<Tool> press(const SDL_MouseButtonEvent& button, std::vector<Command>& commands);
  [[nodiscard]] edit::Set zoom(float notches, const Layout& layout, float from) const;

  Tool held_ = Tool::kNone;
  glm::vec2 pan_{};    ///< While panning.
  glm::vec2 point_{};  ///< In the window.
  Uint16 modifiers_ = 0;
  bool panning_ = false;
};

}  // namespace sandreel
