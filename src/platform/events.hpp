#pragma once

#include <SDL_events.h>

#include <optional>

namespace sandreel {

/// SDL's events, with keys that work on any keyboard. Outside a text field, no input method takes them,
/// though each still types its ASCII character. On a layout with no Latin letters, they are those of a US
/// one.
class Events {
 public:
  /// It needs a window.
  Events();

  /// Whether a text field has the keyboard. It takes effect when the events that are waiting have been taken.
  void set_typing(bool on) { wants_typing_ = on; }

  std::optional<SDL_Event> next(int timeout_ms);

 private:
  void apply_typing() const;
  void translate(SDL_KeyboardEvent& key);

  bool typing_ = false;
  bool wants_typing_ = false;
  std::optional<char> typed_;  ///< By the key press that is about to come, or has just come.
  bool text_due_ = false;
  bool text_replaced_ = false;  ///< SDL's own text for the last key is not wanted.
};

}  // namespace sandreel
