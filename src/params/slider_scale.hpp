#pragma once

#include "params/params.hpp"

namespace sandreel {

/// Maps a number's range to the way along a slider or a knob, from 0 to 1. A logarithmic one that starts at 0
/// is linear near there.
class SliderScale {
 public:
  explicit SliderScale(const ParamSpec& spec) : spec_(spec), offset_(spec.min > 0 ? 0 : spec.max / 1000) {}

  [[nodiscard]] double fraction_of(double value) const;

  /// It stops at either end.
  [[nodiscard]] double value_at(double fraction) const;

  /// Rounded to three digits, so that it reads well in a preset or on a command line.
  [[nodiscard]] double tidy_value_at(double fraction) const;

 private:
  [[nodiscard]] double spaced(double value) const;

  const ParamSpec& spec_;
  double offset_;
};

}  // namespace sandreel
