// Births, releases, ageing, kicks and trails.
#include "compute/pool.glsl"
#include "rules/tools.glsl"

WRITE(Body, bodies);
ONE(Counts, counts);

#ifdef KERNEL_add_slots
WRITE(int, free_slots);

uniform int first_slot;

void main() {
  EACH(k);
  bodies[first_slot + k] = Body(0u, kFreeState, 0.0, 0.0);
  free_slots[counts.free_slots + k] = first_slot + items - 1 - k;
}
#endif

#ifdef KERNEL_count_slots
uniform int added;

void main() { EACH(k); counts.free_slots += added; }
#endif

#ifdef KERNEL_forget_spins
WRITE(Life, lives);

void main() {
  EACH(slot);
  if (is_held(bodies[slot].state)) lives[slot].spin = kNoSpin;
}
#endif

// Frees the slots of what has faded or fallen out of sight, and notes where the others start.
#ifdef KERNEL_begin_step
#include "compute/air.glsl"
READ(vec4, motion);
READ(Life, lives);
WRITE(Record, records);
WRITE(int, free_slots);
GIVEN(Pouring, pour);

void main() {
  EACH(slot);
  if (slot == 0) {
    counts.moved = 0u;
    counts.changing = 0;
  }
  Body body = bodies[slot];
  if (body.state == kFreeState) return;
  AirGrain grain = grain_of(body, motion[slot]);
  bool faded = body.state == kLeavingState && lives[slot].opacity <= 0.0;
  bool fallen = is_in_air(body.state) && has_left(pour, grain);
  if (faded) atomicAdd(counts.leaving, -1);
  if (fallen) atomicAdd(counts.in_air, -1);
  if (faded || fallen) {
    atomicAdd(counts.gone, 1u);
    bodies[slot].state = kFreeState;
    free_slots[atomicAdd(counts.free_slots, 1)] = slot;
    return;
  }
  float angle = records[slot].angle;
  if (abs(angle) > 1000.0) angle = mod(angle, 2.0 * kPi);
  records[slot].start_position = grain.position;
  records[slot].start_radius = body.radius;
  records[slot].angle = angle;
  records[slot].start_angle = angle;
  if (is_in_air(body.state)) bodies[slot].radius = radius_in_air(pour, grain);
}
#endif

#ifdef KERNEL_kick
WRITE(vec4, motion);
WRITE(Life, lives);
WRITE(Record, records);
READ(vec2, target);
GIVEN(Blow, blow);

uniform uint stream;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  if (body.state != kActiveState && (!is_heaped(body.state) || blow.cause == kBeatCause)) return;
  vec2 position = motion[slot].xy;
  ivec2 cell = cell_at(position);
  vec2 outward = vec2(target[index_of(cell + ivec2(1, 0), grid)].y - target[index_of(cell - ivec2(1, 0), grid)].y,
                      target[index_of(cell + ivec2(0, 1), grid)].y - target[index_of(cell - ivec2(0, 1), grid)].y);
  Kick kick = kick_of(blow, position, hash_unit(body.id, stream), target[index_of(cell, grid)].y, outward);
  if (kick.seconds == 0.0) return;
  motion[slot].zw += kick.velocity;
  if (is_heaped(body.state)) {
    counts.heap_awake = counts.heap_disturbed = 1;
    return;
  }
  if (lives[slot].loose == 0.0) records[slot].anchor = position;
  lives[slot].loose = kick.seconds;
}
#endif

// With too many, the active ones are ranked for release. With too few, the leaving ones are, to be taken back.
#ifdef KERNEL_rank
READ(vec4, motion);
READ(vec2, target);
READ(float, shortage);
WRITE(uint, keys);

uniform int wanted;

void main() {
  EACH(slot);
  int missing = wanted - counts.held;
  if (slot == 0) counts.to_pick = abs(missing);
  Body body = bodies[slot];
  uint key = 0u;
  if (missing != 0 && body.state == (missing < 0 ? kActiveState : kLeavingState)) {
    int cell = index_at(motion[slot].xy);
    float excess = excess_of(target[cell].y, shortage[cell]);
    key = urgency_key(missing < 0 ? excess + hash_unit(body.id, kOrderStream) : -excess, body.id);
  }
  keys[slot] = key;
}
#endif

#ifdef KERNEL_release_or_recall
READ(uint, keys);
READ(vec4, motion);
READ(Record, records);
WRITE(Life, lives);
WRITE(int, density);

void main() {
  EACH(slot);
  if (keys[slot] <= counts.threshold) return;
  int gained = bodies[slot].state == kActiveState ? -1 : 1;
  vec2 position = lives[slot].loose > 0.0 ? records[slot].anchor : motion[slot].xy;
  float amount = float(gained) * cells_of(bodies[slot].id);
  SPLAT(density, position, amount)
  bodies[slot].state = gained > 0 ? kActiveState : kLeavingState;
  lives[slot].loose = 0.0;
  atomicAdd(counts.held, gained);
  atomicAdd(counts.leaving, -gained);
}
#endif

uniform int litter;  // births in a cell

int births_wanted(int wanted) { return counts.leaving > 0 ? 0 : clamp(wanted - counts.held, 0, counts.free_slots); }

#ifdef KERNEL_rank_cells
READ(float, shortage);
WRITE(uint, keys);

uniform int wanted;

void main() {
  EACH(k);
  int births = births_wanted(wanted);
  if (k == 0) {
    counts.wanted = births;
    counts.to_pick = (births + litter - 1) / litter;
  }
  float dither = birth_dither(random(counts.next_id, kOrderStream), vec2(cell_of(k, grid)), 1.0);
  keys[k] = births > 0 ? urgency_key(8.0 * (shortage[k] - dither), uint(k)) : 0u;
}
#endif

#ifdef KERNEL_tally_births
READ(uint, keys);
WRITE(int, tallies);

void main() { EACH(k); tallies[k] = keys[k] > counts.threshold ? litter : 0; }
#endif

// Ids follow the order of the cells, so that they repeat.
#ifdef KERNEL_place_births
READ(int, starts);
WRITE(int, tallies);
WRITE(int, spare);

void main() {
  EACH(k);
  for (int birth = starts[k]; birth < min(starts[k + 1], counts.wanted); ++birth) spare[birth] = k;
  tallies[k] = 0;
}
#endif

#ifdef KERNEL_count_births
WRITE(ivec4, order);

uniform bool poured;

void main() {
  EACH(k);
  int births = min(order[0].w, counts.wanted);
  order[0] = dispatch_for(births);
  counts.wanted = births;
  counts.held += poured ? 0 : births;
  counts.in_air += poured ? births : 0;
  counts.came_in += uint(births);
  TAKE_SLOTS(births);
}
#endif

#ifdef KERNEL_spawn
READ(int, spare);
READ(int, free_slots);
WRITE(vec4, motion);
WRITE(Life, lives);
WRITE(Record, records);
WRITE(int, density);

void main() {
  EACH_OF(birth, counts.wanted);
  uint id = counts.next_id - uint(counts.wanted - birth);
  int slot = free_slots[counts.free_slots + counts.wanted - 1 - birth];
  vec2 chances = vec2(random(id, kAcrossStream), random(id, kUpStream));
  vec2 position = birthplace_in_cell(vec2(cell_of(spare[birth], grid)), chances, box, vec2(grid));
  motion[slot] = vec4(position, 0.0, 0.0);
  bodies[slot] = Body(id, kActiveState, 0.0, 1.0);
  lives[slot] = Life(kNewbornSwell, 1.0, 0.0, kNoSpin, 1.0);
  records[slot] = new_record(id, position);
  float amount = cells_of(id);
  SPLAT(density, position, amount)
}
#endif

#ifdef KERNEL_age
READ(vec4, motion);
READ(int, density);
WRITE(Life, lives);
WRITE(Record, records);
GIVEN(Ageing, ageing);

uniform bool turning;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  if (!is_held(body.state)) return;
  Life life = lives[slot];
  float size = size_of(body.id);
  if (body.state == kLeavingState) {
    body.coupling = age_leaving(ageing, size, float(density[index_at(motion[slot].xy)]) / kDensityUnit, body.coupling, life);
  } else {
    body.coupling = age_active(ageing, life);
  }
  body.radius = mean_radius * (1.0 + size_spread * size) * life.swell;
  if (ageing.rippling > 0.0 && (body.id + tick) % kRippleTurns == 0u) {
    vec3 tints = unpack_tints(records[slot].tints);
    records[slot].tints = pack_tints(vec3(tints.xy, rippled(ageing, tints.z, motion[slot].xy)));
  }
  if (turning && life.spin != kNoSpin) records[slot].angle += life.spin * seconds / body.radius;
  bodies[slot] = body;
  lives[slot] = life;
}
#endif

#ifdef KERNEL_take_colours
READ(vec4, motion);
READ(Life, lives);
READ(vec2, target);
READ(uint, picture);
WRITE(Record, records);

uniform ivec2 picture_size;

void main() {
  EACH(slot);
  if (bodies[slot].state != kActiveState || lives[slot].loose > 0.0) return;
  vec2 at = motion[slot].xy;
  uint pixel = picture[index_of(ivec2(vec2(at.x / box.x, 1.0 - at.y) * vec2(picture_size)), picture_size)];
  records[slot].colour = colour_taken(records[slot].colour, pixel, target[index_at(at)].y);
}
#endif

// A trail is three points, and the id of the particle that it was made for.
#ifdef KERNEL_follow_trails
READ(vec4, motion);
WRITE(uvec2, trails);

uniform float catching_up;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  bool known = trails[4 * slot + 3].x == body.id;
  trails[4 * slot + 3].x = is_held(body.state) ? body.id : 0u;
  vec2 leader = motion[slot].xy;
  for (int point = 4 * slot; point < 4 * slot + 3 && is_held(body.state); ++point) {
    if (known) leader = mix(uintBitsToFloat(trails[point]), leader, catching_up);
    trails[point] = floatBitsToUint(leader);
  }
}
#endif

#ifdef KERNEL_measure_rest
READ(vec4, motion);
READ(Life, lives);
READ(Record, records);

void main() {
  EACH(slot);
  Body body = bodies[slot];
  if (!is_held(body.state)) return;
  float radii = distance(motion[slot].xy, records[slot].start_position) / body.radius;
  if (is_changing(lives[slot].opacity, body.radius, records[slot].start_radius)) counts.changing = 1;
  uint moved = uint(min(radii, 0.1) * 1024.0 + hash_unit(body.id, tick));
  if (moved > 0u) atomicAdd(counts.moved, moved);
}
#endif
