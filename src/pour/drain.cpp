#include "pour/drain.hpp"

#include <algorithm>
#include <cmath>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr float kHatchSpacing = 0.44F;   // heights
constexpr float kNarrowestHatch = 5;     // diameters: a narrower one would jam
constexpr float kWidthPerExcess = 1.6F;  // heights of width for each height over the limit
constexpr float kHatchSpeed = 0.4F;      // heights/s at which it widens
constexpr float kUnjamming = 0.02F;      // likewise, for as long as the heap stays too high

}  // namespace

void Drain::update(const Surface& surface, float width, float limit, float diameter, float seconds) {
  hatches_.resize(std::max(round_to_int(width / kHatchSpacing), 1));
  stretch_ = width / to_float(hatches_.size());
  const float narrowest = kNarrowestHatch * diameter;
  for (int k = 0; k < count_of(hatches_); ++k) {
    Hatch& hatch = hatches_[k];
    const float left = stretch_ * to_float(k);
    const float excess = surface.highest(left, left + stretch_) - limit;
    if (excess <= 0) {
      hatch.width = 0;
      hatch.seconds = std::max(hatch.seconds - 4 * seconds, 0.F);
      continue;
    }
    if (hatch.seconds == 0) hatch.centre = left + stretch_ * (0.25F + 0.5F * hash_unit(++openings_, 0));
    hatch.seconds += seconds;
    const float wanted = narrowest + kWidthPerExcess * excess + kUnjamming * hatch.seconds;
    hatch.width =
        std::min({std::max(hatch.width, narrowest) + kHatchSpeed * seconds, wanted, 1.5F * stretch_});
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
