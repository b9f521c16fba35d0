#pragma once

#include <algorithm>
#include <functional>

#include "particles/contact_memory.hpp"

namespace sandreel {

/// Asked between substeps. If it says so, the rest of the step is left undone.
using Interrupted = std::function<bool()>;

inline Roughness roughness_of(const Forces& forces) {
  if (std::max(forces.pair.rolling_friction, forces.side.rolling_friction) > 0)
    return Roughness::kSlidingAndRolling;
  return std::max(forces.pair.friction, forces.side.friction) > 0 ? Roughness::kSliding : Roughness::kNone;
}

inline bool is_linear(const Forces& forces) { return is_linear(forces.pair) && is_linear(forces.side); }

/// Whether the drag takes most of a grain's speed within a few steps, so that a contact which is found late
/// throws nothing about.
inline bool is_overdamped(const Forces& forces, float dt) { return forces.damping * dt > 0.4F; }

}  // namespace sandreel
