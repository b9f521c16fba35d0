// The grooves in a bed of sand. The sand's motion is summed in `pyramid_source`, on a grid half as fine.
#include "compute/pool.glsl"

float noise_at(vec2 cell) { return 2.0 * hash_unit(uint(cell.x), uint(cell.y)) - 1.0; }
#include "rules/grooves.glsl"

ivec2 half_grid() { return (grid + 1) / 2; }

#ifdef KERNEL_note_motion
READ(vec2, drive);
WRITE(vec4, pyramid_source);

uniform float damping;

void main() {
  EACH(k);
  pyramid_source[k].xy += seconds / damping * drive[index_of(2 * cell_of(k, half_grid()) + 1, grid + 2)];
}
#endif

#ifdef KERNEL_comb
READ(vec4, pyramid_sum);
WRITE(float, combed);

void main() {
  EACH(k);
  float height = faded(combed[k], exp(-seconds / kStreakSeconds));
  combed[k] = after_comb(height, vec2(cell_of(k, half_grid())), vec2(half_grid() - 1), pyramid_sum[k].xy, seconds);
}
#endif

#ifdef KERNEL_fade
WRITE(float, finger);

uniform float kept;

void main() {
  EACH(k);
  finger[k] = faded(finger[k], kept);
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
  target[k].x *= cover_gain(finger[k], streaks * streak);
}
#endif
