#pragma once

#include <glm/vec2.hpp>

#include "field/grid.hpp"
#include "particles/contact_memory.hpp"

namespace sandreel {

/// What two bodies do to each other. docs/physics.md gives the equations.
struct ContactLaw {
  float stiffness = 0;  ///< The linear law pushes with max(0, stiffness overlap - dashpot parting_speed).
  float dashpot = 0;

  /// 0 for the linear law. Else every spring and dashpot is scaled by the radius of the contact,
  /// sqrt(overlap effective_radius), over this length, which is Hertz's law; but never by more than 1.
  float hertz_length = 0;

  float friction = 0;          ///< The largest tangential force, over the normal force.
  float rolling_friction = 0;  ///< The largest torque, over the normal force times the effective radius.
  float adhesion = 0;          ///< The pull of a bridge, over the effective radius.

  /// The distance within which it acts, over the sum of the radii.
  [[nodiscard]] float range() const { return adhesion > 0 ? 1 + kBridgeLength : 1; }
  [[nodiscard]] Roughness roughness() const {
    if (rolling_friction > 0) return Roughness::kSlidingAndRolling;
    return friction > 0 ? Roughness::kSliding : Roughness::kNone;
  }
  [[nodiscard]] bool plain() const {
    return hertz_length == 0 && adhesion == 0 && roughness() == Roughness::kNone;
  }
};

inline ContactLaw against_a_wall(ContactLaw law) {
  law.dashpot *= 2;  // the effective mass is twice a pair's
  law.adhesion = 0;  // or grains would hang from the top of the picture
  return law;
}

/// Everything that acts on grains of mass 1 during a substep.
struct Forces {
  glm::vec2 box{1, 1};  ///< Walls stand at 0 and here.
  ContactLaw pair{};
  ContactLaw wall{};
  float gravity = 0;
  float damping = 0;  ///< Drag on motion and on spin, which is integrated implicitly.
  float top_speed = 1e9F;

  /// Acceleration by the wind and the boundary, over the whole box. It may be null.
  const VectorField* drive = nullptr;

  /// Whether the drag takes most of a grain's speed within a few steps, so that a contact which is found late
  /// throws nothing about.
  [[nodiscard]] bool overdamped(float dt) const { return damping * dt > 0.4F; }
};

}  // namespace sandreel
