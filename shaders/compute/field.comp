// The target, and how the particles stand against it.
#include "compute/pool.glsl"
#include "compute/air.glsl"
#include "compute/fields.glsl"

#ifdef KERNEL_blend
READ(float, from_cover);
READ(float, from_distance);
READ(float, to_cover);
READ(float, to_distance);
WRITE(vec2, target);

uniform ivec2 target_grid;  // without the border, which these four have
uniform float fraction;

vec2 blended(ivec2 cell) {
  ivec2 inside = clamp(cell, ivec2(0), target_grid - 1) + 1;
  int k = inside.y * (target_grid.x + 2) + inside.x;
  return mix(vec2(from_cover[k], from_distance[k]), vec2(to_cover[k], to_distance[k]), fraction);
}

void main() {
  EACH(k);
  if (target_grid == grid) {
    target[k] = blended(cell_of(k, grid));
    return;
  }
  vec2 at = (vec2(cell_of(k, grid)) + 0.5) * vec2(target_grid) / vec2(grid) - 0.5;
  vec2 sum = vec2(0.0);
  for (int tap = 0; tap < 4; ++tap) sum += corner_weight(tap, fract(at)) * blended(ivec2(floor(at)) + corner_offset(tap));
  target[k] = sum;
}
#endif

#ifdef KERNEL_stamp
#include "rules/tools.glsl"
WRITE(vec2, target);

uniform vec3 disc;  // its centre and radius
uniform bool filling;
uniform ivec4 window;  // the first cell, and the size

void main() {
  EACH(item);
  ivec2 cell = window.xy + cell_of(item, window.zw);
  vec2 side = box / vec2(grid);
  float outside = distance((vec2(cell) + 0.5) * side, disc.xy) - disc.z;
  target[index_of(cell, grid)] = stamped(target[index_of(cell, grid)], outside, side.y, filling);
}
#endif

#ifdef KERNEL_add_drive
#include "compute/flow.glsl"
WRITE(vec2, drive);

void main() {
  EACH(k);
  drive[k] += flow_at((vec2(cell_of(k, grid + 2)) - 0.5) * box / vec2(grid));
}
#endif

#ifdef KERNEL_splat
READ(vec4, motion);
READ(Body, bodies);
READ(Life, lives);
READ(Record, records);
WRITE(int, density);

void main() {
  EACH(slot);
  if (bodies[slot].state != kActiveState) return;
  vec2 position = motion[slot].xy;
  if (lives[slot].loose > 0.0) position = records[slot].anchor;
  float amount = cells_of(bodies[slot].id);
  SPLAT(density, position, amount)
}
#endif

#ifdef KERNEL_find_shortage
READ(vec2, target);
READ(int, density);
WRITE(float, shortage);

void main() {
  EACH(k);
  float sum = 0.0;
  for (int tap = 0; tap < 9; ++tap) {
    int other = index_of(cell_of(k, grid) + blur_offset(tap), grid);
    sum += blur_weight(tap) * (target[other].x - float(density[other]) / kDensityUnit);
  }
  shortage[k] = sum;
}
#endif

#ifdef KERNEL_sum
READ(vec2, target);
READ(int, density);
READ(float, shortage);
ONE(Sums, sums);

uniform int spouts;  // 0 unless sand is poured

void main() {
  EACH(strip);
  int x = strip % grid.x;
  int bottom = strip / grid.x * kStripRows;
  vec4 sum = vec4(0.0);
  for (int y = bottom; y < min(bottom + kStripRows, grid.y); ++y) {
    int k = y * grid.x + x;
    float short_by = spouts > 0 ? shortage[k] : 0.0;
    sum += vec4(float(density[k]) / kDensityUnit, target[k].x, hole_in(target[k].x, short_by), clear_shortage(short_by));
  }
  ivec4 whole = ivec4(round(sum * kSumUnit));
  atomicAdd(sums.density, uint(whole.x));
  atomicAdd(sums.cover, uint(whole.y));
  if (spouts == 0) return;
  atomicAdd(sums.holes, uint(whole.z));
  // A cell counts for each spout that it lies under, and a spout takes the mean of its cells.
  for (int spout = x * spouts / grid.x; spout < spouts; ++spout) {
    int first = spout * grid.x / spouts;
    int last = max((spout + 1) * grid.x / spouts, first + 1);
    if (first > x) break;
    if (x < last) atomicAdd(sums.columns[spout], int(round(sum.w * kSumUnit * 16.0 / float(last - first))));
  }
}
#endif
