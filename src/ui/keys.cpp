#include "ui/keys.hpp"

#include <fmt/core.h>

#include <array>

namespace sandreel {
namespace {

enum class Press { kPlain, kRepeating, kShifted };

struct Binding {
  SDL_Keycode key;
  const char* name;
  Command command;
  const char* meaning;
  Press press = Press::kPlain;
};

// These are mpv's keys.
constexpr std::array kBindings{
    Binding{SDLK_SPACE, "Space", {Action::kTogglePause}, "pause or play"},
    Binding{SDLK_LEFT, "Left", {Action::kSeekBy, -5}, "back 5 s", Press::kRepeating},
    Binding{SDLK_RIGHT, "Right", {Action::kSeekBy, 5}, "forward 5 s", Press::kRepeating},
    Binding{SDLK_DOWN, "Down", {Action::kSeekBy, -60}, "back a minute", Press::kRepeating},
    Binding{SDLK_UP, "Up", {Action::kSeekBy, 60}, "forward a minute", Press::kRepeating},
    Binding{SDLK_LEFTBRACKET, "[", {Action::kScaleSpeed, 1 / 1.1}, "slower", Press::kRepeating},
    Binding{SDLK_RIGHTBRACKET, "]", {Action::kScaleSpeed, 1.1}, "faster", Press::kRepeating},
    Binding{SDLK_BACKSPACE, "Backspace", {Action::kSetSpeed, 1}, "normal speed"},
    Binding{SDLK_l, "Shift+L", {Action::kToggleLoop}, "loop", Press::kShifted},
    Binding{SDLK_m, "m", {Action::kToggleMute}, "mute"},
    Binding{SDLK_f, "f", {Action::kToggleFullscreen}, "fullscreen"},
    Binding{SDLK_ESCAPE, "Esc", {Action::kLeaveFullscreen}, "leave fullscreen"},
    Binding{SDLK_TAB, "Tab", {Action::kTogglePanel}, "hide or show the panel"},
    Binding{SDLK_q, "q", {Action::kQuit}, "quit"},
};

}  // namespace

std::optional<Command> command_for(const SDL_KeyboardEvent& press) {
  if ((press.keysym.mod & (KMOD_CTRL | KMOD_LALT | KMOD_GUI)) != 0) return std::nullopt;
  const bool shifted = (press.keysym.mod & KMOD_SHIFT) != 0;
  for (const Binding& binding : kBindings) {
    if (binding.key != press.keysym.sym || shifted != (binding.press == Press::kShifted)) continue;
    if (press.repeat == 0 || binding.press == Press::kRepeating) return binding.command;
  }
  return std::nullopt;
}

std::string describe_keys() {
  std::string text;
  for (const Binding& binding : kBindings)
    text += fmt::format("  {:<11} {}\n", binding.name, binding.meaning);
  return text;
}

}  // namespace sandreel
