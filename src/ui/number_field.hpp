#pragma once
// The two lines of a number's control. Each returns the value that the user has just given.

#include <optional>
#include <string>

#include "ui/context.hpp"

namespace sandreel {

struct NumberField {
  std::string name;
  std::string help;
  double value;
  float spare = 0;                 ///< Room that is left at its right.
  std::string source{};            ///< What it follows.
  std::optional<double> played{};  ///< It is shown in place of the value.
};

/// A name, and a value that is clicked to type another.
std::optional<double> number_field(const ParamSpec& spec, const NumberField& field, const UiContext& ui);

std::optional<double> number_slider(const ParamSpec& spec, double value, float spare = 0);

}  // namespace sandreel
