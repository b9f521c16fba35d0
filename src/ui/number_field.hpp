#pragma once
// The two lines of a number's control. Each returns the value that the user has just given.

#include <imgui.h>

#include <optional>
#include <string>

#include "params/limits.hpp"
#include "ui/context.hpp"

namespace sandreel {

struct NumberField {
  std::string name;
  std::string help;
  double value;
  float spare = 0;                 ///< Room that is left at its right.
  std::string source{};            ///< What it follows.
  std::optional<double> played{};  ///< It is shown in place of the value.
  std::optional<Limit> limit{};    ///< What is in use, if it is held back. It is shown in place of both.
};

/// A name, and a value that is clicked to type another.
std::optional<double> number_field(const ParamSpec& spec, const NumberField& field, const UiContext& ui);

/// Only that value, at the left of a `width`.
std::optional<double> number_value(const ParamSpec& spec, const NumberField& field, float width,
                                   const UiContext& ui);

ImVec2 number_slider_size(float spare);
std::optional<double> number_slider(const ParamSpec& spec, double value, float spare = 0);

}  // namespace sandreel
