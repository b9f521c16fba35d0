#include "job/notices.hpp"

#include "support/text.hpp"

namespace sandreel {

void Notices::tell(std::string_view kind, std::string_view message) {
  if (told_.emplace(kind).second) tell_user(message);
}

void Notices::report(const Limits& limits) {
  for (const Limit& limit : limits) {
    if (!told_.contains(limit.name)) tell(limit.name, advise(limit));
  }
}

}  // namespace sandreel
