#pragma once

#include <memory>

#include "field/target.hpp"

namespace sandreel {

/// The pour holds a grain until it is this many heights outside the shape. The wind brings back the nearer
/// ones.
constexpr float kHoldReach = 0.03F;

/// Sand is poured for a frame at most this many seconds before it is due.
constexpr float kLongestPourLead = 0.42F;

/// The sand that a coming frame needs, beyond what the wind can bring from the frame before it.
struct Demand {
  std::shared_ptr<const Grid> amount;  ///< In fractions of each cell of a coarse grid.
  float due = 0;                       ///< Seconds from the start of the step.
  float white_fraction = 0;            ///< Of that frame.
};

/// The grid of a demand. Each column has one spout.
Size demand_grid(float aspect);

/// The amount for a change from one target to the next.
Grid demand_between(const Target& from, const Target& to);

}  // namespace sandreel
