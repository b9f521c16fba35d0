// Copies the particles for drawing, in the order that they are drawn in.
#include "compute/pool.glsl"
#include "rules/snapshot.glsl"
#include "rules/depth.glsl"

READ(Body, bodies);

int layer_of(int state) {
  return is_held(state) ? kHeldLayer : is_poured(state) ? kPouredLayer : is_heaped(state) ? kHeapedLayer : kFallingLayer;
}

#ifdef KERNEL_bin
WRITE(int, keys);
WRITE(int, tallies);

uniform int depths;  // in each layer
uniform bool dyed;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  keys[slot] = kNoKey;
  if (body.state == kFreeState) return;
  keys[slot] = depths * place_of_layer(layer_of(body.state), dyed) + min(int(depth_of(body.id) * float(depths)), depths - 1);
  atomicAdd(tallies[keys[slot]], 1);
}
#endif

// The sum of each particle's overlaps, after a sort by cell.
#ifdef KERNEL_find_loads
#include "compute/near.glsl"
#include "compute/sorted.glsl"
READ(int, starts);
READ(vec4, motion);
WRITE(float, near);

void main() {
  EACH_OF(entry, sorted.w);
  int slot = order[entry];
  float load = 0.0;
  for (int row = 0; row < 3 && !is_in_air(bodies[slot].state); ++row) {
    int bin = near_row(near_bin(motion[slot].xy), row);
    ivec2 others = bounded_range(starts[bin - 1], starts[bin + 2], entry, 64);
    for (int k = others.x; k < others.y; ++k) {
      Body other = bodies[order[k]];
      if (k == entry || layer_of(other.state) != layer_of(bodies[slot].state)) continue;
      load += max(1.0 - distance(motion[slot].xy, motion[order[k]].xy) / (bodies[slot].radius + other.radius), 0.0);
    }
  }
  near[slot] = load;
}
#endif

#if defined(KERNEL_store) || defined(KERNEL_finish)
#include "compute/sorted.glsl"
READ(vec4, motion);
WRITE(uvec4, snapshot);

uniform int stride;
#endif

#ifdef KERNEL_store
READ(Life, lives);
READ(Record, records);
READ(float, near);

uniform bool by_birthplace;
uniform bool by_load;

void main() {
  EACH_OF(entry, sorted.w);
  int slot = order[entry];
  Body body = bodies[slot];
  Record record = records[slot];
  vec4 now = motion[slot];
  vec3 tints = unpack_tints(record.tints);
  float tone = by_birthplace ? tints.y : by_load ? tone_of_load(near[slot]) : tints.x;
  uint layer_and_age = uint(layer_of(body.state)) | uint(round(63.0 * lives[slot].age)) << 2u;
  int first = 1 + entry * stride;
  snapshot[first] = floatBitsToUint(vec4(now.xy, record.start_position));
  snapshot[first + 1] = floatBitsToUint(vec4(now.zw, body.radius, record.angle));
  snapshot[first + 2] = uvec4(body.id, packHalf2x16(vec2(1024.0 * record.start_radius, clamp(record.angle - record.start_angle, -6e4, 6e4))),
                              packUnorm4x8(vec4(tone, tints.y, lives[slot].opacity, 0.0)) | layer_and_age << 24u,
                              record.colour | packSnorm4x8(vec4(0.0, 0.0, 0.0, tints.z)));
}
#endif

// The first entry, and the trails.
#ifdef KERNEL_finish
READ(uvec4, trails);
ONE(Counts, counts);

void main() {
  EACH(entry);
  if (entry == 0) snapshot[0] = uvec4(sorted.w, 0, counts.next_id, counts.id_wraps);
  if (entry >= sorted.w || stride == kStoredSize) return;
  int slot = order[entry];
  bool known = trails[2 * slot + 1].z == bodies[slot].id;
  for (int part = 0; part < kTrailSize; ++part)
    snapshot[1 + entry * stride + kStoredSize + part] = known ? trails[2 * slot + part] : floatBitsToUint(motion[slot].xyxy);
}
#endif

// Copies a Subset of a snapshot, in no order, after a head like a snapshot's. Its count goes on beyond the room.
#ifdef KERNEL_pick
READ(uvec4, snapshot);
WRITE(uvec4, subset);

uniform int stride;
uniform int every;
uniform vec3 disc;
uniform int most;

void main() {
  EACH(k);
  if (k == 0) subset[0].z = snapshot[0].z;
  if (k == 0) subset[0].w = snapshot[0].w;
  int first = 1 + k * every * stride;
  if (k * every >= int(snapshot[0].x) || distance(uintBitsToFloat(snapshot[first].xy), disc.xy) >= disc.z) return;
  int place = int(atomicAdd(subset[0].x, 1u));
  for (int part = 0; part < kStoredSize && place < most; ++part) subset[1 + place * kStoredSize + part] = snapshot[first + part];
}
#endif
