#include "support/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "support/wall_clock.hpp"

namespace sandreel {
namespace {
constexpr double kEchoSeconds = 1.5;
constexpr double kReadingSeconds = 7;
constexpr std::size_t kMaxMessages = 5;
}  // namespace

void print_message(std::string_view text) {
  std::string line = fmt::format("sandreel: {}\n", text);
  std::replace(line.begin(), line.end() - 1, '\n', ' ');
  (void)std::fputs(line.c_str(), stderr);
}

void Messages::echo(const std::string& text) {
  std::erase_if(visible_, [](const Message& message) { return message.kind == Message::Kind::kEcho; });
  add(Message::Kind::kEcho, text, kEchoSeconds);
}

void Messages::hint(const std::string& text) { add(Message::Kind::kInfo, text, kReadingSeconds); }

void Messages::info(const std::string& text) {
  print_message(text);
  hint(text);
}

void Messages::error(const std::string& text) {
  print_message(text);
  add(Message::Kind::kError, text, kReadingSeconds);
}

void Messages::warn_once(std::string_view topic, std::string_view text) {
  if (warned_.emplace(topic).second) error(std::string(text));
}

void Messages::add(Message::Kind kind, const std::string& text, double seconds) {
  std::erase_if(visible_, [&](const Message& message) { return message.text == text; });
  if (visible_.size() == kMaxMessages) visible_.erase(visible_.begin());
  visible_.push_back({kind, text, wall_time() + seconds});
  changed_ = true;
}

bool Messages::update(double wall) {
  const bool expired =
      std::erase_if(visible_, [&](const Message& message) { return message.until < wall; }) > 0;
  return std::exchange(changed_, false) || expired;
}

}  // namespace sandreel
