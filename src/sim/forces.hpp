#pragma once

#include <glm/vec2.hpp>

#include "field/vector_field.hpp"

namespace sandreel {

/// A sound packing of discs has about six contacts for each. One with more than this is being crushed,
/// and its contacts share this many contacts' stiffness, so that the time step stays stable.
constexpr float kMostContacts = 7;

/// Everything that acts on grains of mass 1 during a substep.
struct Forces {
  glm::vec2 box{1, 1};  ///< Walls stand at 0 and here.
  float stiffness = 0;  ///< A contact pushes with max(0, stiffness overlap - dashpot parting_speed).
  float dashpot = 0;    ///< Doubled at a wall, whose effective mass is twice a pair's.
  float gravity = 0;
  float damping = 0;  ///< Drag, which is integrated implicitly.
  float top_speed = 1e9F;

  /// Acceleration by the wind and the boundary, over the whole box. It may be null.
  const VectorField* drive = nullptr;
};

}  // namespace sandreel
