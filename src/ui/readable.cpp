#include "ui/readable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace sandreel {
namespace {

struct ShownUnit {
  std::string suffix;
  double per_own = 1;  ///< How many of it make one of the parameter's own.
};

ShownUnit unit_shown(const ParamSpec& spec, double value) {
  const std::string_view unit = spec.unit;
  if (unit.empty()) return spec.min >= 0 && spec.max <= 1 ? ShownUnit{"%", 100} : ShownUnit{""};
  if (unit == "s" && value < 1) return {" ms", 1000};
  if (unit == "degrees") return {"°"};
  if (unit == "per 1/30 s") return {" a frame"};
  return {unit.starts_with("1/") ? fmt::format(" /{}", unit.substr(2)) : fmt::format(" {}", unit)};
}

}  // namespace

std::string with_spaces(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string with_thousands(double whole) {
  std::string text = fmt::format("{:.0f}", whole);
  for (std::ptrdiff_t at = std::ssize(text) - 3; at > (whole < 0 ? 1 : 0); at -= 3)
    text.insert(text.begin() + at, ',');
  return text;
}

std::string readable_value(const ParamSpec& spec, double value) {
  const ShownUnit unit = unit_shown(spec, value);
  const double number = value * unit.per_own;
  return (std::abs(number) < 1000 ? fmt::format("{:.4g}", number) : with_thousands(number)) + unit.suffix;
}

std::string plain_value(const ParamSpec& spec, double shown, std::string_view typed) {
  typed = trim(typed);
  const auto in_unit = [](std::string_view number, const ShownUnit& unit) {
    return unit.per_own == 1 ? std::string(number)
                             : fmt::format("{:.7g}", parse_number(number) / unit.per_own);
  };
  for (const ShownUnit& unit : {unit_shown(spec, 0), unit_shown(spec, 1)}) {
    const std::string_view suffix = trim(unit.suffix);
    if (!suffix.empty() && typed.ends_with(suffix))
      return in_unit(trim(typed.substr(0, typed.size() - suffix.size())), unit);
  }
  const ShownUnit unit = unit_shown(spec, shown);
  const bool own_unit =
      unit.per_own == 1 || (typed.find('.') != std::string_view::npos && parse_number(typed) <= 1);
  return own_unit ? std::string(typed) : in_unit(typed, unit);
}

}  // namespace sandreel
