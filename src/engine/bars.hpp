#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <limits>

#include "field/target.hpp"
#include "source/source.hpp"

namespace sandreel {

/// Finds the black bars of footage from its pictures, one after another. Bars are a pair of equal depth, with
/// straight edges. They stay until the picture spreads over them, however dark it gets.
class BarFinder {
 public:
  /// Returns what `Frame::bars` holds.
  glm::ivec2 observe(const GreyPicture& picture, double time);

 private:
  /// Depths are in pixels.
  struct Pair {
    int depth = 0;
    int never_lit = std::numeric_limits<int>::max();  ///< The margin that has been dark from the start.
    int candidate = 0;  ///< The depth that the pictures have shown since a time.
    double since = 0;
  };

  void observe_pair(const GreyPicture& picture, int axis, double time);

  std::array<Pair, 2> pairs_;
};

/// Takes a frame's bars out of its target.
void clear_bars(const Frame& frame, Target& target);

}  // namespace sandreel
