#include "platform/link_text.hpp"

#include <glib.h>

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>
#include <string_view>
#include <vector>

#include "platform/input_names.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr std::size_t kNowhere = std::string::npos;

/// Put together, these are the link again, but for its "?" and "&".
struct LinkParts {
  std::string scheme;  ///< With its "://".
  std::string login;   ///< With its "@".
  std::string server;
  std::string path;
  std::vector<std::string> query;
  std::string fragment;
};

/// GUri refuses a malformed link, and it is such a link that a message names.
std::optional<LinkParts> parts_of(const std::string& link) {
  const std::size_t mark = link.find("://");
  if (mark == kNowhere || link.find('/') < mark) return std::nullopt;
  LinkParts parts;
  std::string rest = link;
  const auto take = [&](std::size_t count) {
    std::string piece = rest.substr(0, count);
    rest.erase(0, count);
    return piece;
  };
  parts.scheme = take(mark + 3);
  const std::string authority = rest.substr(0, rest.find_first_of("/?#"));
  // A password that holds one of those three, unescaped, looks like a port that is no number.
  const std::size_t colon = authority.find(':');
  const bool runs_on =
      colon != kNowhere && !authority.starts_with('[') && authority.find('@') == kNowhere &&
      (authority.ends_with(':') || authority.find_first_not_of("0123456789", colon + 1) != kNowhere);
  parts.login = take((runs_on ? rest : authority).rfind('@') + 1);
  parts.server = take(rest.find_first_of("/?#"));
  parts.path = take(rest.find_first_of("?#"));
  std::istringstream query(take(rest.find('#')).erase(0, 1));
  for (std::string pair; std::getline(query, pair, '&');) parts.query.push_back(pair);
  parts.fragment = rest;
  return parts;
}

/// Without these, a link to YouTube, Bilibili or mjpg-streamer would name no video.
bool names_the_video(const std::string& pair) {
  constexpr std::array kKeys{"action=", "p=", "v="};
  return std::ranges::any_of(kKeys, [&](const char* key) { return pair.starts_with(key); });
}

void replace_all(std::string& text, const std::string& secret) {
  constexpr std::size_t kShortestSecret = 4;  // a shorter one is found in plain words too
  constexpr std::string_view kInstead = "...";
  if (secret.size() < kShortestSecret) return;
  for (std::size_t at = text.find(secret); at != kNowhere; at = text.find(secret, at + kInstead.size()))
    text.replace(at, secret.size(), kInstead);
}

}  // namespace

std::string link_to_request(const std::string& link) {
  const std::optional<LinkParts> parts = parts_of(link);
  if (!parts) return link;
  const auto escaped = [](std::string_view text, const char* allowed) -> std::string {
    return Owned<char, g_free>(g_uri_escape_string(std::string(text).c_str(), allowed, FALSE)).get();
  };
  const std::string_view login = parts->login;
  const std::size_t server = parts->scheme.size() + login.size();
  return lower_case(parts->scheme) +
         (login.empty() ? "" : escaped(login.substr(0, login.size() - 1), "%:!$&'()*+,;=") + "@") +
         escaped(trim(link.substr(server, link.find('#', server) - server)), "%:/?[]@!$&'()*+,;=");
}

std::string resolve_link(const std::string& base, const std::string& link) {
  if (is_link(link)) return link;
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags
  const auto flags = static_cast<GUriFlags>(G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED);
  const Owned<char, g_free> whole(g_uri_resolve_relative(base.c_str(), link.c_str(), flags, nullptr));
  return whole ? whole.get() : "";
}

bool same_server(const std::string& link, const std::string& other) {
  const std::optional<LinkParts> one = parts_of(link);
  const std::optional<LinkParts> two = parts_of(other);
  return one && two && lower_case(one->scheme + one->server) == lower_case(two->scheme + two->server);
}

bool has_login(const std::string& link) { return !parts_of(link).value_or(LinkParts{}).login.empty(); }

std::string with_login_of(const std::string& given, const std::string& found) {
  if (!same_server(found, given)) return found;
  const LinkParts own = parts_of(found).value();
  return own.login.empty() ? std::string(found).insert(own.scheme.size(), parts_of(given).value().login)
                           : found;
}

std::string without_secrets(const std::string& link) {
  const std::optional<LinkParts> parts = parts_of(link);
  if (!parts) return link;
  std::string query;
  for (const std::string& pair : parts->query) {
    if (names_the_video(pair)) query += (query.empty() ? "?" : "&") + pair;
  }
  return parts->scheme + parts->server + parts->path + query;
}

std::string without_secrets_in(const std::string& text) {
  std::string result;
  std::istringstream words(text);
  for (std::string word; std::getline(words, word, ' ');) {
    const std::size_t end = word.find_last_not_of(":;,'\")") + 1;
    result += without_secrets(word.substr(0, end)) + word.substr(end) + (words.eof() ? "" : " ");
  }
  return result;
}

std::string without_secrets_of(const std::string& link, const std::string& text) {
  const LinkParts parts = parts_of(link).value_or(LinkParts{});
  const std::string login = parts.login.substr(0, parts.login.rfind('@'));
  std::vector<std::string> secrets{login, login.substr(login.find(':') + 1), parts.fragment};
  for (const std::string& pair : parts.query) {
    if (!names_the_video(pair)) secrets.push_back(pair.substr(pair.find('=') + 1));
  }
  std::string result = text;
  for (const std::string& secret : secrets) {
    replace_all(result, secret);
    if (const Owned<char, g_free> plain{g_uri_unescape_string(secret.c_str(), nullptr)})
      replace_all(result, plain.get());
  }
  return without_secrets_in(result);
}

}  // namespace sandreel
