#include "platform/events.hpp"

#include <SDL_keyboard.h>

#include <string_view>
#include <utility>

#include "platform/desktop.hpp"

namespace sandreel {
namespace {

bool has_latin_letters() {
  constexpr SDL_Keycode kEndOfLatin = 0x250;  // in Unicode
  return SDL_GetKeyFromScancode(SDL_SCANCODE_S) < kEndOfLatin;
}

/// The character of the key in that place on a US keyboard, for the places that other scripts take for
/// letters.
std::optional<char> us_character(SDL_Scancode place) {
  if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z)
    return static_cast<char>('a' + (place - SDL_SCANCODE_A));
  switch (place) {
    case SDL_SCANCODE_LEFTBRACKET: return '[';
    case SDL_SCANCODE_RIGHTBRACKET: return ']';
    case SDL_SCANCODE_COMMA: return ',';
    case SDL_SCANCODE_PERIOD: return '.';
    default: return std::nullopt;
  }
}

}  // namespace

Events::Events() { apply_typing(); }

void Events::apply_typing() const {
  typing_ ? SDL_StartTextInput() : SDL_StopTextInput();
  // Under X11, SDL gives text only through the input method. Elsewhere that stays off if the events are on.
  const bool x11 = std::string_view(SDL_GetCurrentVideoDriver()) == "x11";
  SDL_EventState(SDL_SYSWMEVENT, x11 && !typing_ ? SDL_ENABLE : SDL_DISABLE);
  if (!x11) SDL_EventState(SDL_TEXTINPUT, SDL_ENABLE);
}

void Events::translate(SDL_KeyboardEvent& key) {
  const std::optional<char> by_place = has_latin_letters() ? std::nullopt : us_character(key.keysym.scancode);
  if (by_place) key.keysym.sym = static_cast<unsigned char>(*by_place);
  if (key.type != SDL_KEYDOWN) return;
  text_replaced_ = by_place && !typing_;
  const bool plain = (key.keysym.mod & (KMOD_SHIFT | KMOD_CTRL | KMOD_ALT)) == 0;
  if (text_replaced_) typed_ = plain ? by_place : std::nullopt;
  if (const char place = by_place.value_or(0);
      text_replaced_ && (key.keysym.mod & KMOD_SHIFT) != 0 && (place == ',' || place == '.'))
    typed_ = place == ',' ? '<' : '>';
  text_due_ = typed_.has_value();
}

std::optional<SDL_Event> Events::next(int timeout_ms) {
  SDL_Event event{};
  if (std::exchange(text_due_, false)) {
    event.type = SDL_TEXTINPUT;
    event.text.text[0] = std::exchange(typed_, std::nullopt).value_or(0);
    return event;
  }
  for (; SDL_WaitEventTimeout(&event, timeout_ms) != 0; timeout_ms = 0) {
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) translate(event.key);
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE) event.type = SDL_QUIT;
    if (event.type == SDL_SYSWMEVENT) {
      typed_ = typed_character(event.syswm);
    } else if (event.type != SDL_TEXTINPUT || !text_replaced_) {
      return event;
    }
  }
  if (std::exchange(typing_, wants_typing_) != wants_typing_) apply_typing();
  return std::nullopt;
}

}  // namespace sandreel
