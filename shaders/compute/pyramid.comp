// As field/pyramid.cpp, on four grids at once.
uniform ivec3 level;

#ifdef KERNEL_blur
READ(vec4, pyramid_source);
WRITE(vec4, pyramid);

void main() {
  EACH(k);
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 9; ++tap) sum += blur_weight(tap) * pyramid_source[index_of(cell_of(k, level.xy) + blur_offset(tap), level)];
  pyramid[k] = sum;
}
#endif

#ifdef KERNEL_halve
WRITE(vec4, pyramid);

void main() {
  EACH(k);
  ivec3 coarse = coarser(level);
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 9; ++tap) {
    ivec2 cell = 2 * clamp(cell_of(k, coarse.xy) + blur_offset(tap), ivec2(0), coarse.xy - 1);
    for (int part = 0; part < 4; ++part) sum += blur_weight(tap) / 4.0 * pyramid[index_of(cell + corner_offset(part), level)];
  }
  pyramid[coarse.z + k] = sum;
}
#endif

#ifdef KERNEL_add_up
READ(vec4, pyramid);
WRITE(vec4, pyramid_sum);

uniform vec4 weight;
uniform bool coarsest;

void main() {
  EACH(k);
  vec4 sum = weight * pyramid[level.z + k];
  for (int tap = 0; tap < (coarsest ? 0 : 4); ++tap)
    sum += parent_weight(tap) * pyramid_sum[index_of(parent_cell(cell_of(k, level.xy), tap), coarser(level))];
  pyramid_sum[level.z + k] = sum;
}
#endif
