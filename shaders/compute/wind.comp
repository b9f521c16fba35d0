// The multigrid of field/poisson.cpp. Each level's pressure goes back and forth between `guess` and `pressure`.
#include "compute/pool.glsl"
#include "compute/air.glsl"
#include "rules/fields.glsl"
#include "compute/fields.glsl"

uniform ivec3 level;

#ifdef KERNEL_set_source
READ(vec2, target);
READ(int, density);
READ(float, shortage);
ONE(Sums, sums);
WRITE(float, source);
WRITE(float, guess);  // here, the weight

uniform int spouts;

void main() {
  EACH(k);
  float sand = sum_of(sums.density);
  float wanted = sum_of(sums.cover);
  vec2 gains = vec2(1.0, 0.0);  // of the cover, and of the holes in it
  float left_out = kThinnest * wanted - sand;
  if (spouts > 0 && left_out > 0.0) gains = vec2(kThinnest, -min(left_out / max(sum_of(sums.holes), 1e-6), 1.0));
  wanted = dot(gains, vec2(wanted, sum_of(sums.holes)));
  vec2 blurred = vec2(0.0);
  for (int tap = 0; tap < 9; ++tap) {
    int other = index_of(cell_of(k, grid) + blur_offset(tap), grid);
    float cover = gains.x * target[other].x;
    if (gains.y != 0.0) cover += gains.y * hole_in(target[other].x, shortage[other]);
    blurred += blur_weight(tap) * vec2(float(density[other]) / kDensityUnit, cover);
  }
  blurred = min(sand, wanted) < 0.05 ? vec2(0.0) : blurred * vec2(1.0, sand / wanted);
  source[k] = blurred.x - blurred.y;
  guess[k] = (blurred.x + blurred.y) / 2.0;
}
#elif defined(KERNEL_drive)
READ(float, pressure);
READ(vec2, target);
WRITE(vec2, drive);
GIVEN(DriveRule, rule);

uniform bool blowing;

void main() {
  EACH(k);
  ivec2 bordered = cell_of(k, grid + 2) - 1;
  ivec2 cell = clamp(bordered, ivec2(0), grid - 1);
  ivec4 around = ivec4(index_of(cell - ivec2(1, 0), grid), index_of(cell - ivec2(0, 1), grid),
                       index_of(cell + ivec2(1, 0), grid), index_of(cell + ivec2(0, 1), grid));
  vec2 pressure_drop = vec2(0.0);
  if (blowing) pressure_drop = vec2(pressure[around.x] - pressure[around.z], pressure[around.y] - pressure[around.w]);
  vec2 distance_drop = vec2(target[around.x].y - target[around.z].y, target[around.y].y - target[around.w].y);
  vec2 sum = drive_of(rule, box / vec2(grid), pressure_drop, distance_drop, target[index_of(cell, grid)].y);
  drive[k] = mix(-sum, sum, equal(cell, bordered));
}
#else
#ifdef KERNEL_coarse_levels
#define LEVELS(Type, name) layout(std430) coherent buffer name##_block { Type name[]; }
#else
#define LEVELS WRITE
#endif
LEVELS(vec2, faces);  // how freely the west and south faces conduct
LEVELS(float, source);
LEVELS(float, guess);
LEVELS(float, pressure);

bool within(ivec2 cell, ivec3 of) { return cell.x < of.x && cell.y < of.y; }
vec2 faces_at(ivec2 cell, ivec3 of) { return within(cell, of) ? faces[index_of(cell, of)] : vec2(0.0); }

// West, south, east and north.
vec4 faces_around(ivec2 cell, ivec3 of) {
  return vec4(faces_at(cell, of), faces_at(cell + ivec2(1, 0), of).x, faces_at(cell + ivec2(0, 1), of).y);
}
float jacobi_step(vec4 conducting) { return kJacobiDamping / max(dot(conducting, vec4(1.0)), 1e-6); }

#define RESIDUAL(values, cell, of, conducting)                                                                     \
  (source[index_of(cell, of)] +                                                                                    \
   dot(conducting, vec4(values[index_of(cell - ivec2(1, 0), of)], values[index_of(cell - ivec2(0, 1), of)],        \
                        values[index_of(cell + ivec2(1, 0), of)], values[index_of(cell + ivec2(0, 1), of)]) -      \
                       values[index_of(cell, of)]))

void sweep_guess(int k, ivec3 of) {
  ivec2 cell = cell_of(k, of.xy);
  vec4 conducting = faces_around(cell, of);
  pressure[of.z + k] = guess[of.z + k] + jacobi_step(conducting) * RESIDUAL(guess, cell, of, conducting);
}

void sweep_pressure(int k, ivec3 of) {
  ivec2 cell = cell_of(k, of.xy);
  vec4 conducting = faces_around(cell, of);
  guess[of.z + k] = pressure[of.z + k] + jacobi_step(conducting) * RESIDUAL(pressure, cell, of, conducting);
}

// `k` is a cell of the next coarser level, which gets its source and its first sweep.
void restrict_to(int k, ivec3 fine, bool from_zero) {
  ivec3 coarse = coarser(fine);
  float sum = 0.0;
  for (int tap = 0; tap < 4; ++tap) {
    ivec2 cell = 2 * cell_of(k, coarse.xy) + corner_offset(tap);
    if (within(cell, fine)) sum += from_zero ? source[index_of(cell, fine)] : RESIDUAL(pressure, cell, fine, faces_around(cell, fine));
  }
  source[coarse.z + k] = sum;
  guess[coarse.z + k] = jacobi_step(faces_around(cell_of(k, coarse.xy), coarse)) * sum;
}

void correct(int k, ivec3 fine, bool from_zero) {
  float sum = 0.0;
  for (int tap = 0; tap < 4; ++tap) sum += parent_weight(tap) * pressure[index_of(parent_cell(cell_of(k, fine.xy), tap), coarser(fine))];
  if (from_zero) {
    guess[fine.z + k] = sum;
  } else {
    pressure[fine.z + k] += sum;
  }
}

uniform bool from_zero;
#endif

#ifdef KERNEL_set_faces
uniform float leak;

void main() {
  EACH(k);
  ivec2 cell = cell_of(k, grid);
  vec2 means = (guess[k] + vec2(guess[index_of(cell - ivec2(1, 0), grid)], guess[index_of(cell - ivec2(0, 1), grid)])) / 2.0;
  faces[k] = clamp(means, leak, 1.0) * vec2(greaterThan(cell, ivec2(0)));
}
#endif

#ifdef KERNEL_restrict_faces
void main() {
  EACH(k);
  ivec2 cell = 2 * cell_of(k, coarser(level).xy);
  vec2 beside = vec2(faces_at(cell + ivec2(0, 1), level).x, faces_at(cell + ivec2(1, 0), level).y);
  faces[coarser(level).z + k] = (faces_at(cell, level) + beside) / 2.0;
}
#endif

#ifdef KERNEL_sweep_guess
void main() { EACH(k); sweep_guess(k, level); }
#endif

#ifdef KERNEL_sweep_pressure
void main() { EACH(k); sweep_pressure(k, level); }
#endif

#ifdef KERNEL_restrict
void main() { EACH(k); restrict_to(k, level, from_zero); }
#endif

#ifdef KERNEL_correct
void main() { EACH(k); correct(k, level, from_zero); }
#endif

// The rest of a V-cycle, from a level that has a cell for each invocation of one group. Small grids cost
// dispatches, and not arithmetic.
#ifdef KERNEL_coarse_levels
uniform int depths;

#define ON(of, operation)                  \
  if (k < (of).x * (of).y) operation;      \
  memoryBarrierBuffer();                   \
  barrier()

ivec3 level_at(int depth) {
  ivec3 found = level;
  for (int k = 0; k < depth; ++k) found = coarser(found);
  return found;
}

void main() {
  int k = item_index();
  for (int depth = 0; depth < depths; ++depth) {
    ivec3 of = level_at(depth);
    ON(of, sweep_guess(k, of));
    if (depth + 1 < depths && k < coarser(of).x * coarser(of).y) restrict_to(k, of, false);
    memoryBarrierBuffer();
    barrier();
  }
  for (int depth = depths - 1; depth >= 0; --depth) {
    ivec3 of = level_at(depth);
    bool coarsest = depth == depths - 1;
    ON(of, if (!coarsest) correct(k, of, false));
    for (int sweeps = 0; sweeps < (coarsest ? kCoarsestSweeps : 2); sweeps += 2) {
      ON(of, sweep_pressure(k, of));
      ON(of, sweep_guess(k, of));
    }
  }
}
#endif
