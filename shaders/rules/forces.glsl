// The strengths of the forces. dem.glsl has their laws, and `forces_for` in dem/stepping.cpp sets them.

// What two bodies do to each other.
UNIFORM_STRUCT ContactLaw {
  float stiffness INITIALLY(0);
  float dashpot INITIALLY(0);

  // 0 for the linear law. Else every spring and dashpot is scaled by the radius of the contact,
  // sqrt(overlap effective_radius), over this length, which is Hertz's law; but never by more than 1.
  float hertz_length INITIALLY(0);

  float friction INITIALLY(0);          // the largest tangential force, over the normal force
  float rolling_friction INITIALLY(0);  // the largest torque, over the normal force times the effective radius
  float adhesion INITIALLY(0);          // the pull of a bridge, over the effective radius
};

// All that acts on grains of mass 1 during a substep, but for the drive.
UNIFORM_STRUCT Forces {
  vec2 box INITIALLY(vec2(1));  // its sides stand at 0 and here
  ContactLaw pair INITIALLY({});
  ContactLaw side INITIALLY({});
  float gravity INITIALLY(0);
  float damping INITIALLY(0);  // drag on motion and on spin, which is integrated implicitly
  float top_speed INITIALLY(1e9F);
};

// The tangential stiffness and damping, as fractions of the normal ones.
CONST float kShearStiffness = 2.F / 7;
CONST float kShearDashpot = 0.5F;

// The gap at which a cohesive bridge breaks, over the sum of the two radii.
CONST float kBridgeLength = 0.1F;

// A dense packing of discs has about six contacts for each. One with more than this is being crushed,
// and its contacts share this many contacts' stiffness, so that the time step stays stable.
CONST int kMaxContacts = 7;

// The distance within which a law acts, over the sum of the radii.
SHARED float range_of(REF(ContactLaw) law) { return law.adhesion > 0.0F ? 1.0F + kBridgeLength : 1.0F; }

// True if `linear_push` is all of the law. The CPU then takes a shorter way to it.
SHARED bool is_linear(REF(ContactLaw) law) {
  return law.hertz_length == 0.0F && law.adhesion == 0.0F && law.friction == 0.0F && law.rolling_friction == 0.0F;
}
