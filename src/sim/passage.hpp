#pragma once

#include <functional>

#include "field/target.hpp"

namespace sandreel {

/// How much work a step may do.
struct Effort {
  float share = 1;  ///< Of the substeps and wind updates.

  /// Asked after each substep, if it is set. If it says so, the rest of the step is left undone.
  std::function<bool()> give_up{};

  [[nodiscard]] bool gives_up() const { return give_up && give_up(); }
};

/// A stretch of time over which the picture fades from one target towards another.
struct Passage {
  const Target& from;
  const Target& to;
  float seconds;
  float share_before;  ///< How far the fade has come when the passage begins, and when it ends.
  float share_after;
  const Effort& effort;
};

}  // namespace sandreel
