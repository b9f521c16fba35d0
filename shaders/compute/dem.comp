// The discrete element method, on a sorted copy of the grains. rules/dem.glsl has the laws.
#include "compute/pool.glsl"
#include "compute/near.glsl"
#include "compute/sorted.glsl"
#include "rules/forces.glsl"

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

const uint kSides = 4u;

void main() {
  EACH_OF(entry, sorted.w);
  int slot = order[entry];
  Body body = bodies[slot];
  near_motion[entry] = motion[slot];
  near[entry] = Near(body.radius, body.coupling, 1u + kSides + body.id % (65535u - kSides), keys[slot]);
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
#include "compute/lanes.glsl"
#include "rules/dem.glsl"
READ(int, starts);
READ(Near, near);
READ(vec4, near_motion);
WRITE(vec4, spare);
GIVEN(Forces, forces);

uniform float dt;
uniform bool driven;

const int kMostInRow = 64;

#ifdef KERNEL_rough_step
WRITE(float, spins);
WRITE(uvec2, springs);

// Each holds the upper 24 bits of its shear and of its roll, and its partner's name in the rest.
uvec2 remembered[kMaxContacts];
int first_spring;
int springs_kept = 0;
bool was_crushed;
#endif

// `other` is its partner's entry, or -1 - the side's number. Returns whether they touch.
bool add_contact(ContactLaw law, ContactGeometry contact, int other, inout Grain grain) {
  NormalForce normal = add_normal_force(law, contact, grain);
#ifdef KERNEL_rough_step
  if (!normal.touching) return false;
  uint partner = other < 0 ? uint(-other) : near[max(other, 0)].name;
  uvec2 name = uvec2(partner & 255u, partner >> 8u);
  vec2 stretch = vec2(0.0);
  for (int k = 0; k < kMaxContacts; ++k) {
    if ((remembered[k] & 255u) == name) stretch = uintBitsToFloat(remembered[k] & ~255u);
  }
  float other_spin = other < 0 ? 0.0 : spins[spin_halves.x + max(other, 0)];
  add_friction(law, dt, contact, normal, unless(other_spin == kNoSpin, other_spin), was_crushed || other_spin == kNoSpin, stretch, grain);
  if (springs_kept < kMaxContacts) springs[first_spring + springs_kept++] = (floatBitsToUint(stretch) + 128u) & ~255u | name;
#endif
  return normal.touching;
}

// Returns the number of contacts.
float add_pairs(int entry, int own_bin, inout Grain grain) {
  float contacts = 0.0;
  float range = range_of(forces.pair);
  for (int row = 0; row < 3; ++row) {
    int bin = near_row(own_bin, row);
    ivec2 others = bounded_range(starts[bin - 1], starts[bin + 2], entry, kMostInRow);
    for (int other = others.x; other < others.y; ++other) {
      vec4 now = near_motion[other];
      ContactGeometry contact = pair_geometry(grain, now.xy, now.zw, near[other].radius);
      if (other == entry || contact.gap >= contact.radii * range) continue;
      contacts += float(add_contact(forces.pair, contact, other, grain));
    }
  }
  return contacts;
}

void add_sides(inout Grain grain) {
  vec4 gaps = vec4(grain.position - near_origin, near_origin + forces.box - grain.position);
  // A loop that seldom begins costs less than a branch does, where all branches are taken.
  int last = min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)) < grain.radius * (1.0 + kBridgeLength) ? 4 : 0;
  for (int side = 0; side < last; ++side) {
    vec2 normal = (side % 2 == 0 ? vec2(1.0, 0.0) : vec2(0.0, 1.0)) * (side < 2 ? 1.0 : -1.0);
    add_contact(forces.side, side_geometry(grain, normal, gaps[side]), -1 - side, grain);
  }
}

void main() {
  EACH_OF(entry, sorted.w);
  vec4 now = near_motion[entry];
  Near own = near[entry];
  Grain grain = Grain(now.xy, now.zw, own.radius, 0.0, vec2(0.0), 0.0);
#ifdef KERNEL_rough_step
  float spin = spins[spin_halves.x + entry];
  was_crushed = spin == kNoSpin;
  grain.spin = unless(was_crushed, spin);
  first_spring = order[entry] * kMaxContacts;
  for (int k = 0; k < kMaxContacts; ++k) remembered[k] = springs[first_spring + k];
#endif
  float contacts = add_pairs(entry, own.bin, grain);
  bool crushed = relieve_crushed(forces, contacts, grain);
  add_sides(grain);
  if (driven && own.coupling == 1.0) grain.force += drive_at(grain.position);
  accelerate(forces, dt, own.coupling, grain);
  drift(dt, near_origin.x, near_origin.x + forces.box.x, grain.position.x, grain.velocity.x);
  drift(dt, near_origin.y, near_origin.y + forces.box.y, grain.position.y, grain.velocity.y);
  spare[entry] = vec4(grain.position, grain.velocity);
#ifdef KERNEL_rough_step
  for (int k = springs_kept; k < kMaxContacts; ++k) springs[first_spring + k] = uvec2(0u);
  spins[spin_halves.y + entry] = crushed ? kNoSpin : grain.spin;
#endif
}
#endif
