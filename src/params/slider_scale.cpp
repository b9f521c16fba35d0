#include "params/slider_scale.hpp"

#include <algorithm>
#include <cmath>

namespace sandreel {

double SliderScale::spaced(double value) const {
  // A float may hold the least value as a little less.
  return spec_.logarithmic ? std::log(std::max(value, spec_.min) + offset_) : value;
}

double SliderScale::fraction_of(double value) const {
  return (spaced(value) - spaced(spec_.min)) / (spaced(spec_.max) - spaced(spec_.min));
}

double SliderScale::value_at(double fraction) const {
  if (fraction <= 0) return spec_.min;
  const double value = std::lerp(spaced(spec_.min), spaced(spec_.max), fraction);
  return std::clamp(spec_.logarithmic ? std::exp(value) - offset_ : value, spec_.min, spec_.max);
}

double SliderScale::tidy_value_at(double fraction) const {
  const double value = value_at(fraction);
  if (value == spec_.min) return value;
  const double unit = spec_.min < 0 ? 0.01 : std::pow(10, std::floor(std::log10(value)) - 2);
  return std::round(value / unit) * unit;
}

}  // namespace sandreel
