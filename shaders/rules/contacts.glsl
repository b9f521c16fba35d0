// The tangential stiffness and damping, as fractions of the normal ones.
CONST float kShearStiffness = 2.F / 7;
CONST float kShearDashpot = 0.5F;

// The gap at which a cohesive bridge breaks, over the sum of the two radii.
CONST float kBridgeLength = 0.1F;

// A dense packing of discs has about six contacts for each. One with more than this is being crushed,
// and its contacts share this many contacts' stiffness, so that the time step stays stable.
CONST int kMaxContacts = 7;
