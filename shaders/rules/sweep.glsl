// How a closing takes the sand away, on either solver: each place has its turn to be let go, and what is in the air is
// driven out of the frame. engine/closing.cpp sets the Sweep, and docs/shows.md describes the three kinds.

CONST int kNoSweep = 0;
CONST int kFallSweep = 1;
CONST int kBlowSweep = 2;
CONST int kWipeSweep = 3;

UNIFORM_STRUCT Sweep {
  vec2 low;  // the corners of the part of the picture that has sand
  vec2 high;
  vec2 stage_min;
  vec2 stage_max;
  int kind;
  float time;       // since the closing began, at the end of the step
  float ahead;      // the seconds by which that is after the end of this update
  float releasing;  // the seconds in which every place has its turn
  float flight;     // and those that the last sand then has to leave in
  float speed;      // of the wind, or of the blade
  int playing;      // 0 in a pause, when the dunes do not sink
  int replenishes;  // whether what is left of the picture gets new sand
  float left;       // the part of the picture that has not had its turn
};

CONST float kSweptMargin = 0.05F;  // heights beside the stage, from which nothing of a grain is drawn in it

// --- Turns ---

CONST float kRaggedness = 0.34F;  // of `releasing`, either way
CONST float kAttack = 0.45F;      // the first turns come sooner, so that a closing is seen on its beat

CONST float kBladeSlant = 0.2F;
CONST float kBladeRoughness = 0.012F;  // heights
CONST float kWidestRidge = 0.15F;

// How far the front of a wipe's ridge has to go to reach a place.
SHARED float way_to(REF(Sweep) sweep, vec2 at) {
  return at.x - sweep.low.x + kBladeSlant * (sweep.high.y - at.y) + kBladeRoughness * (1.0F + value_noise(vec2(14.0F * at.y, 3.0F * at.x)));
}

// A fall eats upwards, in clods. The wind takes the lee side first, in tongues, so that its sand flies over bare wall.
SHARED bool is_swept_between(REF(Sweep) sweep, vec2 low, vec2 high, vec2 at) {
  if (sweep.kind == kNoSweep || sweep.time <= 0.0F) return false;
  if (sweep.kind == kWipeSweep) return way_to(sweep, at) < sweep.speed * sweep.time;
  vec2 part = clamp((at - low) / (high - low), 0.0F, 1.0F);
  bool falls = sweep.kind == kFallSweep;
  float part_done = sweep.time / sweep.releasing;
  float late = mix(part_done, sqrt(part_done), kAttack) - 0.1F - 0.8F * (falls ? part.y : 1.0F - 0.8F * part.x - 0.2F * part.y);
  if (abs(late) > kRaggedness || sweep.time >= sweep.releasing) return late > 0.0F;
  vec2 grain = falls ? vec2(at.x, 0.6F * at.y) : vec2(0.45F * at.x + 0.1F * at.y, at.y - 0.25F * at.x);
  return late > kRaggedness * (0.55F * value_noise(9.0F * grain) + 0.3F * value_noise(27.0F * grain) + 0.15F * value_noise(75.0F * grain));
}

SHARED bool is_swept(REF(Sweep) sweep, vec2 at) { return is_swept_between(sweep, sweep.low, sweep.high, at); }

// In a fall the dunes sink instead.
SHARED bool is_swept_from_heap(REF(Sweep) sweep, vec2 at) {
  return sweep.kind != kFallSweep && is_swept_between(sweep, sweep.stage_min, sweep.stage_max, at);
}

// --- Flight ---

CONST uint kSweepStream = 113U;

// Nearly the sine of so many turns.
SHARED float wave_at(float turns) {
  float part = 2.0F * fract(turns) - 1.0F;
  return 4.0F * part * (abs(part) - 1.0F);
}

// Three shear waves, which drift downwind. They have no divergence, so only the grains' inertia gathers them into wisps.
SHARED vec2 eddies_at(vec2 at, float drift) {
  return vec2(0.35F, 0.94F) * wave_at(0.94F * at.x - 0.35F * at.y - 0.9F * drift) +
         vec2(-0.55F, 0.55F) * wave_at(1.5F * at.x + 1.5F * at.y - 1.3F * drift + 0.3F) +
         vec2(0.5F, 0.3F) * wave_at(2.3F * at.x - 3.8F * at.y - 1.7F * drift + 0.6F);
}

// The wind freshens as the closing goes on, since the last sand has the furthest to go. `drag` is the grain's.
SHARED vec2 blown(REF(Sweep) sweep, float seconds, vec2 at, vec2 velocity, float drag) {
  float strength = sweep.speed * min(0.4F + 0.6F * sweep.time / sweep.releasing, 1.5F);
  vec2 air = strength * (vec2(1.0F, 0.16F) + 0.3F * eddies_at(at, sweep.time / sweep.flight));
  return mix(air, velocity, 1.0F / (1.0F + (0.6F + drag) * seconds / sweep.flight));
}

// By how much a grain lags behind its own place in the ridge, which widens as it goes. If it does not, it is not pushed.
SHARED float lag_in_ridge(REF(Sweep) sweep, Id id, vec2 at) {
  float front = sweep.speed * (sweep.time - sweep.ahead);
  float width = kWidestRidge * sqrt(clamp(front / (sweep.high.x - sweep.low.x), 0.02F, 1.0F));
  float chance = hash_unit(id, kSweepStream);
  return front - width * (1.0F - chance * chance) - way_to(sweep, at);
}

// The sand churns along the blade as it is pushed, and some strays, so that the ridge tapers at its ends.
SHARED vec2 pushed(REF(Sweep) sweep, float seconds, Id id, vec2 at, float lag) {
  float speed = clamp(lag / seconds, 0.0F, 2.0F * sweep.speed);
  float churn = 0.3F * wave_at(2.7F * at.y + 1.1F * at.x) + wave_at(hash_unit(id, kSweepStream + 1U) + 1.7F * at.x);
  float stray = pow(hash_unit(id, kSweepStream + 2U), 3.0F) * ((id & 1U) == 0U ? 0.22F : -0.35F);
  return speed * vec2(1.0F, 0.16F * churn + stray - 0.05F);
}
