#pragma once
// The text of links. Bytes that a link may not hold are tolerated, as users paste them.
#include <string>

namespace sandreel {

/// The link as a server takes it: with its spaces and other such bytes escaped, and without its fragment.
std::string link_to_request(const std::string& link);

/// A link that was found at `base`, and may be relative to it. Empty if it makes no sense.
std::string resolve_link(const std::string& base, const std::string& link);

/// Whether the scheme, the host and the port are the same.
bool same_server(const std::string& link, const std::string& other);

/// Whether it holds a user's name.
bool has_login(const std::string& link);

/// `found`, with the user's name and password from `given` if it has none and is on the same server.
std::string with_login_of(const std::string& given, const std::string& found);

/// A link of any scheme as it may be shown or passed on: without a user's name and password, a fragment, or
/// any of its query but what sites use to name a video. Any other name stays as it is.
std::string without_secrets(const std::string& link);

/// The same for each link in a text.
std::string without_secrets_in(const std::string& text);

/// For another program's words about `link`, which may hold any piece of it.
std::string without_secrets_of(const std::string& link, const std::string& text);

}  // namespace sandreel
