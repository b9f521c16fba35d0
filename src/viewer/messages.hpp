#pragma once

#include <span>
#include <string>
#include <vector>

#include "ui/status.hpp"

namespace sandreel {

/// What the window has to say just now. News and trouble also go to standard error, where they last.
class Messages {
 public:
  /// Confirms a key. It takes the place of the echo before it.
  void echo(const std::string& text);
  void hint(const std::string& text);
  void news(const std::string& text);
  void trouble(const std::string& text);

  /// Drops those whose time is up. Returns whether anything has changed since the last call.
  bool update(double wall);

  [[nodiscard]] std::span<const Note> notes() const { return notes_; }

 private:
  void add(Note::Kind kind, const std::string& text, double seconds);

  std::vector<Note> notes_;
  bool changed_ = false;
};

}  // namespace sandreel
