// As field/marks.cpp. The sand's motion is summed in `pyramid_source`, on a grid half as fine.
#include "compute/pool.glsl"
#include "rules/fields.glsl"

ivec2 half_grid() { return (grid + 1) / 2; }

#ifdef KERNEL_note_motion
READ(vec2, drive);
WRITE(vec4, pyramid_source);

uniform float gain;

void main() {
  EACH(k);
  pyramid_source[k].xy += gain * drive[index_of(2 * cell_of(k, half_grid()) + 1, grid + 2)];
}
#endif

#ifdef KERNEL_comb
READ(vec4, pyramid_sum);
WRITE(float, combed);

void main() {
  EACH(k);
  float depth = abs(combed[k]) > 1e-3 ? combed[k] * exp(-seconds / kStreakSeconds) : 0.0;
  vec2 moved = pyramid_sum[k].xy;
  float further = length(moved) - kLeastSpeed * seconds;
  float sum = 0.0;
  for (int tooth = -kCombTeeth; tooth <= kCombTeeth && further > 0.0; ++tooth) {
    vec2 at = vec2(cell_of(k, half_grid())) + normalize(moved) * kToothSpacing * float(tooth) + 0.5;
    uvec2 cell = uvec2(clamp(at, vec2(0.0), vec2(half_grid() - 1)));
    sum += 2.0 * hash_unit(cell.x, cell.y) - 1.0;
  }
  combed[k] = mix(depth, sum / sqrt(2.0 * float(kCombTeeth) / 3.0), clamp(further / kCombingDistance, 0.0, 1.0));
}
#endif

#ifdef KERNEL_fade
WRITE(float, finger);

uniform float kept;

void main() {
  EACH(k);
  finger[k] = abs(finger[k]) > 1e-3 ? finger[k] * kept : 0.0;
}
#endif

#ifdef KERNEL_draw
WRITE(float, finger);

uniform vec3 disc;
uniform ivec4 window;

void main() {
  EACH(item);
  ivec2 cell = window.xy + cell_of(item, window.zw);
  int k = index_of(cell, grid);
  finger[k] = after_finger(finger[k], distance((vec2(cell) + 0.5) * box / vec2(grid), disc.xy) / disc.z - 1.0);
}
#endif

#ifdef KERNEL_apply
READ(float, finger);
READ(float, combed);
WRITE(vec2, target);

uniform float streaks;

void main() {
  EACH(k);
  float streak = 0.0;
  for (int tap = 0; tap < 4; ++tap) streak += parent_weight(tap) * combed[index_of(parent_cell(cell_of(k, grid), tap), half_grid())];
  target[k].x *= max(1.0 + finger[k], 0.0) * max(1.0 + streaks * streak, 0.0);
}
#endif
