// The trade between the picture and the air, and free flight.
#include "compute/pool.glsl"
#include "compute/air.glsl"
#include "compute/fields.glsl"

WRITE(vec4, motion);
WRITE(Body, bodies);
GIVEN(Pouring, pour);

// A kernel may have only 8 buffers, so those that do not look at the picture get none of it.
#if defined(KERNEL_shed) || defined(KERNEL_rank_surplus) || defined(KERNEL_offer) || defined(KERNEL_rank_offers)
READ(vec2, target);
READ(float, shortage);

float cover_at(vec2 position) { return target[index_at(position)].x; }
float distance_at(vec2 position) { return target[index_at(position)].y; }
float shortage_at(vec2 position) { return shortage[index_at(position)]; }
#else
#define cover_at(position) 0.0
#define distance_at(position) 0.0
#define shortage_at(position) 0.0
#endif
#include "rules/trade.glsl"

#if defined(KERNEL_shed) || defined(KERNEL_release) || defined(KERNEL_let_go_due)
WRITE(Life, lives);
WRITE(Record, records);
ONE(Counts, counts);

void move_to_air(int slot, int state, float together) {
  AirGrain grain = grain_of(bodies[slot], motion[slot]);
  vec3 tints = unpack_tints(records[slot].tints);
  grain.lump = tints.z;
  let_go(pour, state, together, grain);
  records[slot].tints = pack_tints(vec3(tints.xy, grain.lump));
  motion[slot].zw = grain.velocity;
  bodies[slot] = body_of(grain);
  lives[slot] = Life(1.0, 1.0, 0.0, grain.spin, 0.0);
  atomicAdd(counts.held, -1);
  atomicAdd(counts.in_air, 1);
}
#endif

#ifdef KERNEL_shed
void main() {
  EACH(slot);
  if (bodies[slot].state != kActiveState) return;
  vec2 position = motion[slot].xy;
  int state = state_after_shedding(pour, bodies[slot].id, position, distance_at(position), lives[slot].loose > 0.0);
  if (state != kActiveState) move_to_air(slot, state, 1.0);
}
#endif

#ifdef KERNEL_splat_due
READ(Record, records);
WRITE(int, going);

void main() {
  EACH(slot);
  if (bodies[slot].state == kActiveState && records[slot].due <= 0.0) SPLAT(going, motion[slot].xy, cells_each)
}
#endif

#ifdef KERNEL_let_go_due
READ(int, going);

void main() {
  EACH(slot);
  if (bodies[slot].state != kActiveState || records[slot].due > 0.0) return;
  int together = 0;
  for (int tap = 0; tap < 4; ++tap) together += going[index_at(motion[slot].xy + box / vec2(grid) * beside_grain(tap))];
  move_to_air(slot, kLetGoState, float(together) / (4.0 * kDensityUnit));
}
#endif

#ifdef KERNEL_rank_surplus
ONE(Sums, sums);
ONE(Counts, counts);
WRITE(uint, keys);

void main() {
  EACH(slot);
  float wanted = round(pour.grains * sum_of(sums.cover) / float(grid.x * grid.y));
  int surplus = max(counts.held - int(round(wanted * (1.0 + kSurplus))), 0);
  if (slot == 0) {
    counts.wanted = int(wanted);
    counts.to_pick = surplus;
  }
  Body body = bodies[slot];
  uint key = 0u;
  if (surplus > 0 && body.state == kActiveState) {
    int cell = index_at(motion[slot].xy);
    key = urgency_key(excess_of(target[cell].y, shortage[cell]) + hash_unit(body.id, kOrderStream), body.id);
  }
  keys[slot] = key;
}
#endif

#ifdef KERNEL_release
READ(uint, keys);
WRITE(int, density);

void main() {
  EACH(slot);
  if (keys[slot] <= counts.threshold) return;
  move_to_air(slot, kLetGoState, 1.0);
  float amount = -cells_of(bodies[slot].id);
  SPLAT(density, motion[slot].xy, amount)
}
#endif

// Grains are caught all at once, so each must first win its cell; or four cells, where little is missing.
#if defined(KERNEL_offer) || defined(KERNEL_rank_offers)
ONE(Counts, counts);
WRITE(uint, starts);  // here, the claims
WRITE(uint, keys);

uint claim_of(uint id) { return id * 2654435761u; }
int claimed_cell(vec2 position) {
  ivec2 cell = min(cell_at(position), grid - 1);
  return index_of(shortage[index_of(cell, grid)] > kDeepShortage ? cell : cell & ~1, grid);
}
#endif

#ifdef KERNEL_offer
void main() {
  EACH(slot);
  AirGrain grain = grain_of(bodies[slot], motion[slot]);
  int state = grain.state;
  float urgency = counts.wanted > 0 ? offer(pour, least_shortage(counts.held, counts.wanted), grain) : 0.0;
  keys[slot] = urgency > 0.0 ? urgency_key(8.0 * urgency, grain.id) : 0u;
  if (urgency > 0.0) atomicMax(starts[claimed_cell(grain.position)], claim_of(grain.id));
  if (grain.state == state) return;
  motion[slot].zw = grain.velocity;
  bodies[slot].state = grain.state;
}
#endif

#ifdef KERNEL_rank_offers
void main() {
  EACH(slot);
  if (slot == 0) counts.to_pick = max(counts.wanted - counts.held, 0);
  if (keys[slot] != 0u && starts[claimed_cell(motion[slot].xy)] != claim_of(bodies[slot].id)) keys[slot] = 0u;
}
#endif

#ifdef KERNEL_catch
READ(uint, keys);
ONE(Counts, counts);
WRITE(Life, lives);
WRITE(Record, records);
WRITE(int, density);

void main() {
  EACH(slot);
  if (keys[slot] <= min(counts.threshold, urgency_key(8.0 * kDeepShortage, 0u))) return;
  AirGrain grain = grain_of(bodies[slot], motion[slot]);
  vec3 tints = unpack_tints(records[slot].tints);
  grain.stratum = tints.y;
  catch_grain(pour, grain);
  records[slot].tints = pack_tints(vec3(tints.x, grain.stratum, grain.lump));
  motion[slot].zw = grain.velocity;
  bodies[slot] = Body(grain.id, grain.state, grain.radius, 1.0);
  lives[slot] = Life(kAdoptedSwell, 1.0, 0.0, kNoSpin, 0.0);
  float amount = cells_of(grain.id);
  SPLAT(density, grain.position, amount)
  atomicAdd(counts.held, 1);
  atomicAdd(counts.in_air, -1);
}
#endif

#ifdef KERNEL_fly
WRITE(Life, lives);
WRITE(Record, records);

void main() {
  EACH(slot);
  AirGrain grain = grain_of(bodies[slot], motion[slot]);
  if (!is_in_air(grain.state)) return;
  grain.spin = lives[slot].spin;
  grain.age = lives[slot].age;
  grain.aim = lives[slot].loose;
  grain.angle = records[slot].angle;
  fly_grain(pour, sin(2.0 * kPi * fract(gust_turns(pour, grain.position))), grain);
  motion[slot] = motion_of(grain);
  bodies[slot].state = grain.state;
  lives[slot].age = grain.age;
  records[slot].angle = grain.angle;
}
#endif
