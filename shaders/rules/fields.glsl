// The multigrid.
CONST float kJacobiDamping = 0.85F;
CONST int kCoarsestSide = 4;
CONST int kCoarsestSweeps = 24;

// Marks.
CONST int kCombTeeth = 6;              // samples of the noise each way along the motion
CONST float kToothSpacing = 1.5F;      // cells
CONST float kLeastSpeed = 0.06F;       // heights/s: slower sand leaves no streaks
CONST float kCombingDistance = 0.03F;  // heights of motion that make a streak anew
CONST float kStreakSeconds = 0.8F;

CONST float kFurrowDepth = 1.7F;  // over 1, so that it stays bare for a while
CONST float kRidgeHeight = 0.9F;
CONST float kRidgeWidth = 0.8F;  // over the finger's radius
CONST float kFingerFadings = 3;  // e-foldings in a mark's time

// A mark, after a finger has passed so many of its radii `outside` of it.
SHARED float after_finger(float mark, float outside) {
  if (outside < 0.0F) return -kFurrowDepth;
  if (mark <= -kFurrowDepth / 2.0F || outside >= kRidgeWidth) return mark;
  return max(mark, kRidgeHeight * (1.0F - outside / kRidgeWidth));
}
