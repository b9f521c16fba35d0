#pragma once

#include <algorithm>

#include "engine/playhead.hpp"
#include "platform/window.hpp"
#include "support/parallel.hpp"

namespace sandreel {

/// Decides how often to draw. A GPU draws at every refresh of the display. Where drawing takes the
/// simulation's cores, pictures between the states are drawn only if they are cheap.
class Pacer {
 public:
  explicit Pacer(const Window& window) : window_(window), share_(available_cores() > 2 ? 0.7 : 0.3) {}

  /// A picture took this many wall seconds to draw and present.
  void observe(double cost) { cost_ += 0.05 * (std::min(cost, 0.1) - cost_); }

  [[nodiscard]] Viewing viewing(double wall, bool shedding) const {
    const double refresh = window_.refresh_interval();
    if (window_.synchronised()) return {wall, 1.5 * refresh, refresh, false};
    return {wall, cost_, shedding ? 1 : std::max(refresh, cost_ / share_), true};
  }

 private:
  const Window& window_;
  double share_;  ///< Of one core, for drawing.
  double cost_ = 0.008;
};

}  // namespace sandreel
