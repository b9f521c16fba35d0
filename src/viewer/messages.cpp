#include "viewer/messages.hpp"

#include <utility>

#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {
constexpr double kEchoSeconds = 1.5;
constexpr double kReadingSeconds = 7;
constexpr std::size_t kMostNotes = 5;
}  // namespace

void Messages::echo(const std::string& text) {
  std::erase_if(notes_, [](const Note& note) { return note.kind == Note::Kind::kEcho; });
  add(Note::Kind::kEcho, text, kEchoSeconds);
}

void Messages::hint(const std::string& text) { add(Note::Kind::kNews, text, kReadingSeconds); }

void Messages::news(const std::string& text) {
  tell_user(text);
  hint(text);
}

void Messages::trouble(const std::string& text) {
  tell_user(text);
  add(Note::Kind::kTrouble, text, kReadingSeconds);
}

void Messages::add(Note::Kind kind, const std::string& text, double seconds) {
  std::erase_if(notes_, [&](const Note& note) { return note.text == text; });
  if (notes_.size() == kMostNotes) notes_.erase(notes_.begin());
  notes_.push_back({kind, text, wall_time() + seconds});
  changed_ = true;
}

bool Messages::update(double wall) {
  const bool expired = std::erase_if(notes_, [&](const Note& note) { return note.until < wall; }) > 0;
  return std::exchange(changed_, false) || expired;
}

}  // namespace sandreel
