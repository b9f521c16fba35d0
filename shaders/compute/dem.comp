// The discrete element method, on a sorted copy of the grains. docs/physics.md gives the equations.
#include "compute/pool.glsl"
#include "compute/near.glsl"
#include "compute/sorted.glsl"
#include "rules/contacts.glsl"

struct Near {
  float radius;
  float coupling;
  uint name;  // that its partners remember it by
  int bin;
};

uniform bool rough;
uniform ivec2 spin_halves;  // where in `spins` to read, and to write

#ifdef KERNEL_bin
READ(vec4, motion);
READ(Body, bodies);
ONE(Counts, counts);
WRITE(int, keys);
WRITE(int, tallies);

uniform bool again;
uniform int states;

void main() {
  EACH_OF(item, again ? sorted.w : items);
  int slot = again ? order[item] : item;
  bool asleep = states == 1 << kHeapedState && counts.heap_awake == 0;
  int bin = kNoKey;
  if (again || (!asleep && has_state(bodies[slot].state, states))) {
    bin = near_bin(motion[slot].xy);
    atomicAdd(tallies[bin], 1);
  }
  keys[slot] = bin;
}
#endif

#ifdef KERNEL_gather
READ(vec4, motion);
READ(Body, bodies);
READ(Life, lives);
READ(int, keys);
WRITE(vec4, near_motion);
WRITE(Near, near);
WRITE(float, spins);

const uint kWalls = 4u;

void main() {
  EACH_OF(entry, sorted.w);
  int slot = order[entry];
  Body body = bodies[slot];
  near_motion[entry] = motion[slot];
  near[entry] = Near(body.radius, body.coupling, 1u + kWalls + body.id % (65535u - kWalls), keys[slot]);
  if (rough) spins[spin_halves.x + entry] = lives[slot].spin;
}
#endif

#ifdef KERNEL_scatter
READ(vec4, near_motion);
READ(float, spins);
WRITE(vec4, motion);
WRITE(Life, lives);

void main() {
  EACH_OF(entry, sorted.w);
  motion[order[entry]] = near_motion[entry];
  if (rough) lives[order[entry]].spin = spins[spin_halves.x + entry];
}
#endif

#if defined(KERNEL_smooth_step) || defined(KERNEL_rough_step)
#include "compute/drive.glsl"
READ(int, starts);
READ(Near, near);
READ(vec4, near_motion);
WRITE(vec4, spare);

// Stiffness, dashpot, Hertz's length and adhesion; then the two coefficients of friction.
uniform vec4 pair_law;
uniform vec4 wall_law;
uniform vec2 pair_friction;
uniform vec2 wall_friction;
uniform vec2 walls;  // the upper ones; the lower ones are at near_origin
uniform float dt;
uniform float gravity;
uniform float damping;
uniform float top_speed;
uniform bool driven;

const int kMostInRow = 64;
const float kTinySquare = 1e-20;

vec2 force = vec2(0.0);
float torque = 0.0;  // over the radius
int contacts = 0;

#ifdef KERNEL_rough_step
WRITE(float, spins);
WRITE(uvec2, springs);

// Each holds the upper 24 bits of its shear and of its roll, and its partner's name in the rest.
uvec2 remembered[kMaxContacts];
int first_spring;
int springs_kept = 0;
float own_spin;

uvec2 packed_springs(vec2 stretch, uint partner) {
  return (floatBitsToUint(stretch) + 128u) & ~255u | uvec2(partner & 255u, partner >> 8u);
}

void add_friction(vec4 law, vec2 friction, uint partner, float other_spin, vec2 normal, vec2 velocity, float arm,
                  float fraction, float load, float scale) {
  vec2 stretch = vec2(0.0);
  for (int k = 0; k < kMaxContacts; ++k) {
    if ((remembered[k] & 255u) == uvec2(partner & 255u, partner >> 8u)) stretch = uintBitsToFloat(remembered[k] & ~255u);
  }
  bool gripping = own_spin != kNoSpin && other_spin != kNoSpin;
  vec2 tangent = vec2(-normal.y, normal.x);
  float both = own_spin + other_spin;
  vec2 speeds = gripping ? vec2(dot(velocity, tangent) - arm * both, fraction * both - other_spin) : vec2(0.0);
  vec2 limits = gripping ? friction * load : vec2(0.0);
  stretch = clamp(stretch + kShearStiffness * law.x * dt * speeds, -limits, limits);
  vec2 resisting = scale * clamp(stretch + kShearDashpot * law.y * speeds, -limits, limits);
  force -= tangent * resisting.x;
  torque += arm * resisting.x - fraction * resisting.y;
  if (springs_kept < kMaxContacts) springs[first_spring + springs_kept++] = packed_springs(stretch, partner);
}
#endif

// `fraction` is the effective radius over the grain's own. `other` is its partner's entry, or -1 - the wall's number.
void add_contact(vec4 law, vec2 friction, int other, vec2 normal, vec2 velocity, float gap, float radius,
                 float radii, float fraction) {
  float overlap = radii - gap;
  if (law.w > 0.0) force -= normal * (law.w * radius * fraction * clamp(1.0 + overlap / (kBridgeLength * radii), 0.0, 1.0));
  if (overlap <= 0.0) return;
  ++contacts;
  float load = max(law.x * overlap - law.y * dot(velocity, normal), 0.0);
  float scale = law.z > 0.0 ? min(sqrt(overlap * radius * fraction) / law.z, 1.0) : 1.0;
  force += normal * (scale * load);
#ifdef KERNEL_rough_step
  uint partner = other < 0 ? uint(-other) : near[max(other, 0)].name;
  float other_spin = other < 0 ? 0.0 : spins[spin_halves.x + max(other, 0)];
  add_friction(law, friction, partner, other_spin, normal, velocity, min(gap / radii, 1.0), fraction, load, scale);
#endif
}

void add_pairs(int entry, vec4 own, Near grain) {
  float range = pair_law.w > 0.0 ? 1.0 + kBridgeLength : 1.0;
  for (int row = 0; row < 3; ++row) {
    int bin = near_row(grain.bin, row);
    ivec2 others = bounded_range(starts[bin - 1], starts[bin + 2], entry, kMostInRow);
    for (int other = others.x; other < others.y; ++other) {
      vec4 apart = own - near_motion[other];
      float other_radius = near[other].radius;
      float radii = grain.radius + other_radius;
      float squared = dot(apart.xy, apart.xy) + kTinySquare;
      if (other == entry || squared >= radii * radii * range * range) continue;
      float gap = sqrt(squared);
      add_contact(pair_law, pair_friction, other, apart.xy / gap, apart.zw, gap, grain.radius, radii, other_radius / radii);
    }
  }
}

void add_walls(vec4 own, float radius) {
  vec4 gaps = vec4(own.xy - near_origin, walls - own.xy);
  // A loop that seldom begins costs less than a branch does, where all branches are taken.
  int last = min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)) < radius * (1.0 + kBridgeLength) ? 4 : 0;
  for (int wall = 0; wall < last; ++wall) {
    vec2 normal = (wall % 2 == 0 ? vec2(1.0, 0.0) : vec2(0.0, 1.0)) * (wall < 2 ? 1.0 : -1.0);
    add_contact(wall_law, wall_friction, -1 - wall, normal, own.zw, gaps[wall], radius, radius, 1.0);
  }
}

void main() {
  EACH_OF(entry, sorted.w);
  vec4 own = near_motion[entry];
  Near grain = near[entry];
#ifdef KERNEL_rough_step
  own_spin = spins[spin_halves.x + entry];
  first_spring = order[entry] * kMaxContacts;
  for (int k = 0; k < kMaxContacts; ++k) remembered[k] = springs[first_spring + k];
#endif
  add_pairs(entry, own, grain);
  bool crushed = contacts > kMaxContacts;
  float relief = crushed ? float(kMaxContacts) / float(contacts) : 1.0;
  force *= relief;
  add_walls(own, grain.radius);
  force.y -= relief * gravity;
  if (driven && grain.coupling == 1.0) force += drive_at(own.xy);

  float kept = 1.0 / (1.0 + grain.coupling * damping * dt);
  vec2 velocity = (own.zw + force * dt) * kept;
  if (dot(velocity, velocity) > top_speed * top_speed) velocity *= top_speed / length(velocity);
  precise vec2 unbounded = own.xy + velocity * dt;
  vec2 bounded = clamp(unbounded, near_origin, walls);
  spare[entry] = vec4(bounded, mix(vec2(0.0), velocity, equal(bounded, unbounded)));
#ifdef KERNEL_rough_step
  for (int k = springs_kept; k < kMaxContacts; ++k) springs[first_spring + k] = uvec2(0u);
  float spin = ((own_spin == kNoSpin ? 0.0 : own_spin) + 2.0 * torque * dt) * kept;
  spins[spin_halves.y + entry] = crushed ? kNoSpin : clamp(spin, -top_speed, top_speed);
#endif
}
#endif
