// How the GPU solver stores particles. Each has a slot for life, in the buffers `motion` (its position and
// velocity), `bodies`, `lives` and `records`. Slots are handed out in no fixed order, so nothing may depend on
// a slot's number.

// In place of a spin: the grain is new or crushed, so it has no friction and no springs; or the boid has not flown.
CONST float kNoSpin = 1e30F;

struct Body {
  uint id;  // its low word
  int state;  // from population.glsl
  float radius;
  float coupling;  // in the air, its drag over the mean
};

struct Life {
  float swell;
  float opacity;
  float loose;  // in the air, the height that it is aimed at
  float spin;  // of the rim; in the air, in radians a second; for a boid, the angle of its mean heading
  float age;
};

struct Record {
  vec2 start_position;
  vec2 anchor;  // where it was kicked loose; in the air, where it is foreseen; in the heap, where it lay at the last check for rest
  float start_radius;
  float angle;
  float start_angle;
  uint tints;  // bytes: its tone, its stratum and its lump
  uint colour;
  float due;
};

// All that the host learns of a step.
struct Counts {
  int free_slots;
  uint next_id;
  uint id_wraps;  // the high word of that
  int held;       // the active ones
  int leaving;
  int in_air;
  int heaped;
  uint came_in;  // these two wrap round
  uint gone;

  int wanted;
  int to_pick;     // what a selection is asked for
  uint threshold;  // and its answer: the keys above this

  int heap_awake;
  int heap_disturbed;  // since the last check for rest
  uint heap_moved;     // in 1/1024 diameters

  uint moved;  // likewise in radii, of the held particles in this step
  int changing;
};
