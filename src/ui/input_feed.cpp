#include "ui/input_feed.hpp"

#include <algorithm>
#include <cfloat>

#include "ui/backends.hpp"

namespace sandreel {

void InputFeed::add(const SDL_Event& event) {
  if (event.type == SDL_MOUSEMOTION && !events_.empty() && events_.back().type == SDL_MOUSEMOTION)
    events_.pop_back();
  events_.push_back(event);
}

void InputFeed::begin_frame() {
  held_frames_ = std::max(held_frames_ - 1, 0);
  for (bool pressed = held_frames_ > 0; !pressed && !events_.empty(); events_.pop_front()) {
    const SDL_Event& event = events_.front();
    const bool key = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
    const bool button = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
    if (key) modifiers_ = event.key.keysym.mod;
    if (button) {
      pointer_ = {event.button.x, event.button.y};
      (event.button.button == SDL_BUTTON_RIGHT ? right_down_ : down_) = event.type == SDL_MOUSEBUTTONDOWN;
      if (event.type == SDL_MOUSEBUTTONUP) held_frames_ = 3;  // what a click opens takes two frames to appear
    }
    if (event.type == SDL_MOUSEMOTION) pointer_ = {event.motion.x, event.motion.y};
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE && !down_)
      pointer_.reset();
    ImGui_ImplSDL2_ProcessEvent(&event);
    // A key that only types a character needs no frame of its own.
    const SDL_Keycode code = event.key.keysym.sym;
    pressed = button || (key && (code < ' ' || code > '~' || (modifiers_ & KMOD_CTRL) != 0));
  }
  ImGui_ImplSDL2_NewFrame();

  // The back end asks SDL for the global mouse position, which goes stale when X11 warps the pointer, as
  // remote desktops do. The positions in events are always right.
  ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 mouse = pointer_.value_or(glm::vec2(-FLT_MAX));
#if IMGUI_VERSION_NUM < 18700
  io.MousePos = {mouse.x, mouse.y};
  io.MouseDown[0] = down_;
  io.MouseDown[1] = right_down_;
  io.KeyCtrl = (modifiers_ & KMOD_CTRL) != 0;
  io.KeyShift = (modifiers_ & KMOD_SHIFT) != 0;
#else
  io.AddMousePosEvent(mouse.x, mouse.y);
#endif
}

}  // namespace sandreel
