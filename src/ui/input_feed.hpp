#pragma once

#include <SDL_events.h>
#include <glm/vec2.hpp>

#include <deque>
#include <optional>

namespace sandreel {

/// Hands SDL's events to ImGui, one press or release in each frame. Before version 1.87 it only samples the
/// keys and buttons, and would miss any that went down and up between two pictures.
class InputFeed {
 public:
  void add(const SDL_Event& event);
  [[nodiscard]] bool waiting() const { return !events_.empty() || held_frames_ > 0; }

  /// Feeds what is due, and starts the frame of ImGui's SDL back end.
  void begin_frame();

  /// Keeps events back until a text field that is about to appear has taken the focus.
  void wait_for_focus() { held_frames_ = 4; }

 private:
  int held_frames_ = 0;
  std::deque<SDL_Event> events_;
  std::optional<glm::vec2> pointer_;  ///< Where the mouse is, while it is in the window or dragging.
  bool down_ = false;
  bool right_down_ = false;
  Uint16 modifiers_ = 0;
};

}  // namespace sandreel
