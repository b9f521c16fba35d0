#pragma once

#include <string>
#include <string_view>

#include "params/params.hpp"

namespace sandreel {

/// A name as the window shows it.
std::string with_spaces(std::string name);

/// As "30,000".
std::string with_thousands(double whole);

/// A number of the parameter as a person would write it: "30,000", "60%", "25 ms" or "45°".
std::string readable_value(const ParamSpec& spec, double value);

/// What was typed in place of the `shown` value, as `set_param` takes it. A bare number has the unit that was
/// shown, unless it is a decimal fraction, as a preset file has for "%" and "ms". Throws UsageError.
std::string plain_value(const ParamSpec& spec, double shown, std::string_view typed);

}  // namespace sandreel
