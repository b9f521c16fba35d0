#include "pour/drain.hpp"

#include <algorithm>
#include <cmath>

#include "pour/rules.hpp"
#include "support/numeric.hpp"

namespace sandreel {

void Drain::update(const Surface& surface, float width, float limit, float diameter, float seconds) {
  hatches_.resize(std::max(round_to_int(width / kHatchSpacing), 1));
  stretch_ = width / to_float(hatches_.size());

  for (int k = 0; k < count_of(hatches_); ++k) {
    Hatch& hatch = hatches_[k];
    const float left = stretch_ * to_float(k);
    const float excess = surface.highest(left, left + stretch_) - limit;
    if (excess <= 0) {
      hatch.width = 0;
      hatch.seconds = std::max(hatch.seconds - kHatchForgetting * seconds, 0.F);
      continue;
    }
    if (hatch.seconds == 0) hatch.centre = left + stretch_ * (0.25F + 0.5F * hash_unit(++openings_, 0));
    hatch.seconds += seconds;
    hatch.width = hatch_width(hatch.width, excess, hatch.seconds, diameter, stretch_, seconds);
  }
}

bool Drain::open() const {
  return std::ranges::any_of(hatches_, [](const Hatch& hatch) { return hatch.width > 0; });
}

bool Drain::open_at(float x) const {
  return std::ranges::any_of(
      hatches_, [x](const Hatch& hatch) { return 2 * std::abs(x - hatch.centre) < hatch.width; });
}

}  // namespace sandreel
