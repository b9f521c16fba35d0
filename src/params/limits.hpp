#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

namespace sandreel {

/// A value that the solver had to use in place of the user's, to stay stable.
struct Limit {
  std::string_view name;    ///< Of the parameter.
  std::string_view remedy;  ///< The parameter to raise; empty if the cause is work that was shed.
  float value;
};

using Limits = std::vector<Limit>;

inline std::string describe(const Limit& limit) {
  const std::string value =
      limit.value < 100 ? fmt::format("{:.3g}", limit.value) : fmt::format("{:.0f}", limit.value);
  return fmt::format("{} is limited to {}", limit.name, value);
}

inline std::string advise(const Limit& limit) {
  if (limit.remedy.empty())
    return describe(limit) + " while this machine cannot keep up; fewer particles would help";
  return fmt::format("{} to stay stable; raise {} to lift the limit", describe(limit), limit.remedy);
}

}  // namespace sandreel
