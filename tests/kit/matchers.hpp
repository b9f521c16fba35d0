#pragma once

#include <glib.h>
#include <gmock/gmock.h>

#include <string>

namespace sandreel::test {

/// GoogleTest's own regular expressions have no |, [] or {} on Windows.
inline testing::Matcher<const std::string&> has_match(const char* pattern) {
  const auto found = [pattern](const std::string& text) {
    return g_regex_match_simple(pattern, text.c_str(), GRegexCompileFlags(G_REGEX_DOTALL | G_REGEX_RAW),
                                {}) != 0;
  };
  return testing::ResultOf(std::string("search for ") + pattern, found, true);
}

}  // namespace sandreel::test
