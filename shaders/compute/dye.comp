// Dyed sand, at the end of a step. The horizon's target is in `coming_target`, and its colours in `picture`.
// A poured grain keeps its `aim` and where it is `foreseen` in members that only held ones use: rules/pool.glsl names them.
#include "compute/pool.glsl"
#include "compute/air.glsl"

GIVEN(Pouring, pour);
GIVEN(Dyeing, dyeing);

// A kernel may have only 8 buffers, so each gets only what it looks at.
#if defined(KERNEL_foresee_held) || defined(KERNEL_foresee_poured) || defined(KERNEL_pour)
READ(uint, picture);
uniform ivec2 picture_size;

uint dye_at(vec2 pixel) { return picture[index_of(ivec2(pixel.x, picture_size.y - 1 - int(pixel.y)), picture_size)]; }
#else
#define dye_at(pixel) 0u
#endif

#if defined(KERNEL_foresee_held) || defined(KERNEL_foresee_poured) || defined(KERNEL_tally_births)
READ(vec2, coming_target);
WRITE(int, foreseen);

float wanted_at(vec2 position) { return coming_target[index_at(position)].x; }
#else
#define wanted_at(position) 0.0
#endif

#if defined(KERNEL_foresee_held) || defined(KERNEL_foresee_poured)
#include "compute/flow.glsl"
#else
#define flow_at(position) vec2(0.0)
#endif

#include "rules/dye.glsl"

#ifndef KERNEL_tally_births
WRITE(vec4, motion);
WRITE(Body, bodies);
WRITE(Record, records);
#endif

// `flow` is the horizon's `onward`.
#ifdef KERNEL_foresee_held
READ(float, shortage);

void main() {
  EACH(slot);
  if (bodies[slot].state != kActiveState) return;
  uint id = bodies[slot].id;
  vec2 now = motion[slot].xy;
  vec2 then = now + flow_at(now);
  float due = records[slot].due;
  float amount = cells_of(id);
  if (will_last(pour, dyeing, id, records[slot].colour, then, -shortage[index_at(now)], due)) SPLAT(foreseen, then, amount)
  records[slot].due = due;
}
#endif

// `flow` is the horizon's `advance`.
#ifdef KERNEL_foresee_poured
WRITE(Life, lives);

void main() {
  EACH(slot);
  if (bodies[slot].state != kAheadState) return;
  AirGrain grain = grain_of(bodies[slot], motion[slot]);
  Record record = records[slot];
  grain.aim = lives[slot].loose;
  grain.foreseen = record.anchor;
  foresee_aim(pour, dyeing, flow_at(grain.foreseen), grain);
  float amount = cells_of(grain.id);
  if (grain.state == kAheadState && will_last(pour, dyeing, grain.id, record.colour, grain.foreseen, 0.0, record.due)) SPLAT(foreseen, grain.foreseen, amount)
  record.anchor = grain.foreseen;
  records[slot] = record;
  lives[slot].loose = grain.aim;
  motion[slot] = motion_of(grain);
  bodies[slot].state = grain.state;
}
#endif

#ifdef KERNEL_settle
WRITE(Life, lives);
ONE(Counts, counts);

void main() {
  EACH(slot);
  AirGrain grain = grain_of(bodies[slot], motion[slot]);
  grain.aim = lives[slot].loose;
  if (!has_arrived(grain)) return;
  settle_dyed(pour, grain);
  records[slot].tints = pack_tints(vec3(unpack_tints(records[slot].tints).xy, grain.lump));
  motion[slot] = motion_of(grain);
  bodies[slot] = body_of(grain);
  lives[slot] = Life(kAdoptedSwell, 1.0, 0.0, kNoSpin, 0.0);
  atomicAdd(counts.held, 1);
  atomicAdd(counts.in_air, -1);
}
#endif

// What the pool has no room for is poured in a later step.
#ifdef KERNEL_tally_births
ONE(Counts, counts);
WRITE(int, tallies);

float gap_in(ivec2 cell) { return coming_target[index_of(cell, grid)].x - float(foreseen[index_of(cell, grid)]) / kDensityUnit; }

void main() {
  EACH(k);
  if (k == 0) counts.wanted = float(counts.in_air) <= pour.most_in_air ? counts.free_slots : 0;
  ivec2 cell = cell_of(k, grid);
  float around = 0.0;
  for (int tap = 0; tap < 9; ++tap) around += blur_weight(tap) * gap_in(cell + blur_offset(tap));
  tallies[k] = int(is_poured_for(pour, dyeing, vec2(cell), gap_in(cell), around, cells_each));
}
#endif

#ifdef KERNEL_pour
READ(int, spare);
READ(int, free_slots);
WRITE(Life, lives);
ONE(Counts, counts);

void main() {
  EACH_OF(birth, counts.wanted);
  uint id = counts.next_id - uint(counts.wanted - birth);
  int slot = free_slots[counts.free_slots + counts.wanted - 1 - birth];
  vec2 chances = vec2(random(id, kAcrossStream), random(id, kUpStream));
  vec2 place = birthplace_in_cell(vec2(cell_of(spare[birth], grid)), chances, box, vec2(grid));
  AirGrain grain = grain_of(Body(id, kAheadState, 0.0, 1.0), vec4(0.0));
  aim_at(pour, dyeing, place, random(id, kOrderStream), grain);
  Record record = new_record(id, place);
  record.start_position = grain.position;
  record.start_radius = grain.radius;
  record.anchor = grain.foreseen;
  record.colour = grain.colour;
  records[slot] = record;
  motion[slot] = motion_of(grain);
  bodies[slot] = body_of(grain);
  lives[slot] = Life(1.0, 1.0, grain.aim, 0.0, 0.0);
}
#endif
