#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sandreel {

/// Seconds for which the program may wait for anything before it says what for.
constexpr double kLongestSilence = 2;

/// Writes "sandreel: TEXT" as one line of standard error, with control characters escaped.
void print_message(std::string_view text);

/// Text that the window shows over the picture for a while.
struct Message {
  enum class Kind { kEcho, kInfo, kError };

  Kind kind;
  std::string text;
  double until;  ///< Wall time.
};

/// Everything that the program tells the user while it runs, in the window and on standard error.
class Messages {
 public:
  /// Confirms a key, in the window only. It replaces the previous echo.
  void echo(const std::string& text);
  /// In the window only.
  void hint(const std::string& text);
  /// In the window, and on standard error.
  void info(const std::string& text);
  void error(const std::string& text);
  /// For a lasting condition: as an error, the first time that its topic comes up.
  void warn_once(std::string_view topic, std::string_view text);

  /// Drops those that have expired. Returns whether `visible` has changed since the last call.
  bool update(double wall);

  [[nodiscard]] std::span<const Message> visible() const { return visible_; }

 private:
  void add(Message::Kind kind, const std::string& text, double seconds);

  std::vector<Message> visible_;
  std::set<std::string, std::less<>> warned_;
  bool changed_ = false;
};

}  // namespace sandreel
