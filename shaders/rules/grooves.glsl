// Grooves in a bed of sand, and their ridges. A height is below 0 in a groove. It needs `noise_at`, from -1 to 1.
CONST int kCombTeeth = 6;              // samples of the noise each way along the motion
CONST float kToothSpacing = 1.5F;      // cells
CONST float kLeastSpeed = 0.06F;       // heights/s: slower sand leaves no streaks
CONST float kCombingDistance = 0.03F;  // heights of motion that make a streak anew
CONST float kStreakSeconds = 0.8F;

CONST float kFingerDepth = 1.7F;  // over 1, so that it stays bare for a while
CONST float kRidgeHeight = 0.9F;
CONST float kRidgeWidth = 0.8F;  // over the finger's radius

SHARED float faded(float height, float kept) PURE { return abs(height) > 1e-3F ? height * kept : 0.0F; }

// Noise that is averaged along the motion is a set of streaks in that direction.
SHARED float after_comb(float height, vec2 cell, vec2 last_cell, vec2 moved, float duration) PURE {
  float far = length(moved);
  if (far <= kLeastSpeed * duration) return height;
  float sum = 0.0F;
  for (int tooth = -kCombTeeth; tooth <= kCombTeeth; ++tooth)
    sum += noise_at(clamp(cell + moved * (kToothSpacing * float(tooth) / far) + 0.5F, vec2(0.0F), last_cell));
  return mix(height, sum / sqrt(2.0F * float(kCombTeeth) / 3.0F), min((far - kLeastSpeed * duration) / kCombingDistance, 1.0F));
}

// After a finger has passed so many of its radii `outside` of a cell.
SHARED float after_finger(float height, float outside) PURE {
  if (outside < 0.0F) return -kFingerDepth;
  if (height <= -kFingerDepth / 2.0F || outside >= kRidgeWidth) return height;
  return max(height, kRidgeHeight * (1.0F - outside / kRidgeWidth));
}

// What the target's cover is multiplied by.
SHARED float cover_gain(float by_finger, float by_streak) PURE { return max(1.0F + by_finger, 0.0F) * max(1.0F + by_streak, 0.0F); }
