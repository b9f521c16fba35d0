// As pour/wall.cpp and pour/air.cpp: the trade between the picture and the air, and free flight.
#include "compute/pool.glsl"
#include "rules/pour.glsl"
#include "compute/fields.glsl"

WRITE(vec4, motion);
WRITE(Body, bodies);

#if defined(KERNEL_shed) || defined(KERNEL_release)
WRITE(Life, lives);
ONE(Counts, counts);

uniform bool clods;

void let_go(int slot, int flight) {
  uint id = bodies[slot].id;
  vec4 now = motion[slot];
  Departure leaving = departure(clods ? patch_of(now.xy, kClodSize) : id, now.zw, flight == kKnockedState);
  motion[slot].zw = leaving.velocity;
  bodies[slot] = Body(id, flight, mean_radius * relative_size(id), leaving.drag);
  lives[slot] = Life(1.0, 1.0, 0.0, leaving.spin);
  atomicAdd(counts.held, -1);
  atomicAdd(counts.in_air, 1);
}
#endif

#ifdef KERNEL_shed
READ(vec2, target);

uniform float reach;
uniform float crumbling;
uniform uint whole_seconds;

void main() {
  EACH(slot);
  if (bodies[slot].state != kActiveState) return;
  uint id = bodies[slot].id;
  vec2 position = motion[slot].xy;
  vec2 below = position - vec2(0.0, kUndersideDepth);
  bool knocked = lives[slot].loose > 0.0;
  if (crumbling > 0.0 && (below.y <= 0.0 || target[index_at(below)].x <= 0.5))
    knocked = knocked || hash_unit(id, tick) < crumbling * weakness_at(position.x, whole_seconds);
  if (knocked || left_behind(id, target[index_at(position)].y, reach)) let_go(slot, knocked ? kKnockedState : kLetGoState);
}
#endif

#ifdef KERNEL_rank_surplus
READ(vec2, target);
READ(float, shortage);
ONE(Sums, sums);
ONE(Counts, counts);
WRITE(uint, keys);

uniform float grains;  // that a white picture holds

void main() {
  EACH(slot);
  float wanted = round(grains * sum_of(sums.cover) / float(grid.x * grid.y));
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
  let_go(slot, kLetGoState);
  float amount = -cells_of(bodies[slot].id);
  SPLAT(motion[slot].xy, amount)
}
#endif

// Grains are caught all at once, so each must first win its cell; or four cells, where little is missing.
#if defined(KERNEL_offer) || defined(KERNEL_rank_offers)
READ(float, shortage);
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
READ(vec2, target);

uniform float contact_damping;

void main() {
  EACH(slot);
  keys[slot] = 0u;
  Body body = bodies[slot];
  vec2 position = motion[slot].xy;
  if (body.state < kAheadState || body.state > kLetGoState || counts.wanted == 0 || !in_box(position)) return;
  if (target[index_at(position)].y > 0.0) return;
  float short_by = shortage[index_at(position)];
  vec2 move = motion[slot].zw * seconds;
  if (short_by > (counts.held < counts.wanted ? kSlightShortage : kDeepShortage)) {
    if (body.state == kRefillState && in_box(position + move) && shortage[index_at(position + move)] >= kDeepShortage) return;
    keys[slot] = urgency_key(8.0 * short_by, body.id);
    atomicMax(starts[claimed_cell(position)], claim_of(body.id));
  } else if (is_poured(body.state) && glances(body.id) && in_box(position - move) && target[index_at(position - move)].y > 0.0) {
    vec2 aside = vec2(kGlanceStep, 0.0);
    float rise = target[index_at(position + aside)].y - target[index_at(position - aside)].y;
    motion[slot].zw = glanced(body.id, motion[slot].zw, rise, contact_damping);
    bodies[slot].state = kKnockedState;
  }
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

uniform float drift;

void main() {
  EACH(slot);
  if (keys[slot] <= min(counts.threshold, urgency_key(8.0 * kDeepShortage, 0u))) return;
  Body body = bodies[slot];
  vec2 position = motion[slot].xy;
  if (is_poured(body.state))
    records[slot].tints = packUnorm2x16(vec2(unpackUnorm2x16(records[slot].tints).x, stratum_of(bed_at(position, drift))));
  motion[slot].zw *= kCaughtSpeed;
  bodies[slot] = Body(body.id, kActiveState, body.radius, 1.0);
  lives[slot] = Life(kAdoptedSwell, 1.0, 0.0, kNoSpin);
  float amount = cells_of(body.id);
  SPLAT(position, amount)
  atomicAdd(counts.held, 1);
  atomicAdd(counts.in_air, -1);
}
#endif

#ifdef KERNEL_fly
READ(Life, lives);
WRITE(Record, records);

uniform vec4 stage;
uniform float gravity;
uniform float air_drag;
uniform float turbulence;
uniform float gust_phase;
uniform bool resizing;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  if (!is_in_air(body.state)) return;
  vec4 now = motion[slot];
  vec2 waves = sin(2.0 * kPi * fract(gust_turns(now.xy, gust_phase)));
  float kept = 1.0 / (1.0 + air_drag * seconds * body.coupling);
  vec2 velocity = vec2(mix(turbulence / 2.0 * (waves.x + waves.y), now.z, kept),
                       max((now.w - gravity * seconds) * (is_poured(body.state) ? 1.0 : kept), -kFastestFlight));
  vec2 position = now.xy + (now.zw + velocity) * (seconds / 2.0);
  if (position.y > stage.w + kHeadroom) velocity.y = min(velocity.y, 0.0);
  if (body.state == kKnockedState && gravity < kWeightless && abs(velocity.y) < kAdrift) bodies[slot].state = kLetGoState;
  float within = clamp(position.x, stage.x, stage.z);
  if (within != position.x) velocity.x = kSideBounce * abs(velocity.x) * sign(within - position.x);
  motion[slot] = vec4(within, position.y, velocity);
  records[slot].angle += lives[slot].spin * seconds;
  if (resizing && body.state != kSpilledState) bodies[slot].radius = mean_radius * relative_size(body.id);
}
#endif
