// What the solver's kernels have in common.
#include "rules/pool.glsl"
#include "rules/population.glsl"

uniform vec2 box;
uniform ivec2 grid;
uniform float seconds;
uniform uint tick;  // differs for each update
uniform uvec2 first_stream;
uniform float mean_radius;
uniform float size_spread;
uniform float cells_each;

// Sums are of integers, so that their order does not matter.
const float kDensityUnit = 4096.0;
const float kSumUnit = 32.0;
const int kNoKey = -1;

float random(uint id, uint stream) { return hash_unit(id, plus64(first_stream, uvec2(stream, 0u))); }
float size_of(uint id) { return grain_size(random(id, kSizeStream)); }
float relative_size(uint id) { return 1.0 + size_spread * size_of(id); }
float cells_of(uint id) { return cells_each * pow(relative_size(id), 2.0); }

bool has_state(int state, int states) { return (states >> state & 1) != 0; }

ivec2 cell_at(vec2 position) { return ivec2(position * vec2(grid) / box); }
int index_at(vec2 position) { return index_of(cell_at(position), grid); }

// A grain's tone, stratum and lump.
uint pack_tints(vec3 tints) { return packUnorm4x8(vec4(tints.xy, (tints.z + 1.0) / 2.0, 0.0)); }
vec3 unpack_tints(uint tints) { return unpackUnorm4x8(tints).xyz * vec3(1.0, 1.0, 2.0) - vec3(0.0, 0.0, 1.0); }

Record new_record(uint id, vec2 birthplace) {
  vec3 tints = vec3(grain_tone(random(id, kToneStream), birthplace), stratum_of(birthplace), lump_at(birthplace));
  return Record(birthplace, vec2(0.0), 0.0, 0.0, 0.0, pack_tints(tints), 0u, kNever);
}

// For a selection: the more urgent, the greater. It is never 0, and seldom the same for two.
uint urgency_key(float urgency, uint id) {
  return uint(clamp(urgency * 64.0 + 2048.0, 1.0, 4095.0)) << 20u | uint(hash_unit(id, tick) * 1048576.0);
}

#define SPLAT(sums, position, amount)                                                            \
  for (int tap = 0; tap < 4; ++tap) {                                                            \
    vec2 in_cells = (position) * vec2(grid) / box - 0.5;                                         \
    atomicAdd(sums[index_of(ivec2(floor(in_cells)) + corner_offset(tap), grid)],                 \
              int(round((amount) * kDensityUnit * corner_weight(tap, fract(in_cells)))));        \
  }

#define TAKE_SLOTS(count)                                     \
  counts.free_slots -= (count);                               \
  counts.next_id += uint(count);                              \
  if (counts.next_id < uint(count)) counts.id_wraps += 1u
