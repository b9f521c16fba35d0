#include "support/messages.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdio>
#include <utility>

#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr double kEchoSeconds = 1.5;
constexpr double kReadingSeconds = 7;
constexpr std::size_t kMaxMessages = 5;

/// A terminal would obey the control characters in a name: those of ASCII, and U+0080 to U+009F, whether in
/// UTF-8 or as bare bytes.
std::string as_one_plain_line(std::string_view text) {
  std::string line;
  int owed = 0;  // bytes, to the UTF-8 character that has begun
  for (std::size_t k = 0; k < text.size(); ++k) {
    const auto byte = static_cast<unsigned char>(text[k]);
    const bool continues = owed > 0 && std::countl_one(byte) == 1;
    owed = continues ? owed - 1 : std::countl_one(byte) - 1;
    const bool leads_control =
        byte == 0xC2 && k + 1 < text.size() && static_cast<unsigned char>(text[k + 1]) < 0xA0;
    if (leads_control) owed = 0;
    if (byte == '\n') {
      line += ' ';
    } else if (byte < 0x20 || leads_control || (byte >= 0x7F && byte < 0xA0 && !continues)) {
      line += fmt::format("\\x{:02x}", byte);
    } else {
      line += text[k];
    }
  }
  return line;
}

}  // namespace

void print_message(std::string_view text) {
  (void)std::fputs(fmt::format("sandreel: {}\n", as_one_plain_line(text)).c_str(), stderr);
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
