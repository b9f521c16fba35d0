// Lights a snapshot that is on the GPU, and makes its sprites. The steps are those of draw/light_map.cpp
// and draw/sprites.cpp, and the rules are shared with them.
vec3 to_linear(vec3 colour) {
  return mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), greaterThan(colour, vec3(0.04045)));
}
vec3 to_srgb(vec3 light) {
  return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}
vec3 unpack(uint colour) { return unpackUnorm4x8(colour).bgr; }
vec3 linear_colour(uint colour) { return to_linear(unpack(colour)); }

#include "sprite.glsl"
#include "rules/snapshot.glsl"
#include "rules/depth.glsl"
#include "rules/style.glsl"

struct Particle {
  uint id;
  vec2 position;
  vec2 velocity;
  float radius;
  float opacity;
  float tone;
  int layer;
  float stratum;
  float angle;
  float age;
  float lump;
  uint colour;
};

layout(std430) restrict readonly buffer style_block { Style style; };
READ(uvec4, snapshot);

// Sums are of integers, so that their order does not matter.
const float kCoverUnit = 16384.0;
const float kBloomUnit = 65536.0;
layout(std430) restrict buffer light_sums_block {
  uint held_cover;  // in 256ths of a cell
  int light_sums[];  // for each cell, the four grids of `covers`; and then for each block, its bloom and the air's cover;
                     // and then the colours of the gaps
};

uniform ivec2 light_grid;
uniform int stride;

// For each cell, the held sand's and then the heap's.
#if defined(KERNEL_map_surfaces)
WRITE(Surface, surfaces);
#else
READ(Surface, surfaces);
#endif

Surface surface_at(int body, vec2 cells) {
  vec4 form = vec4(0.0);
  vec4 rest = vec4(0.0);
  for (int tap = 0; tap < 4; ++tap) {
    Surface corner = surfaces[2 * index_of(ivec2(floor(cells - 0.5)) + corner_offset(tap), light_grid) + body];
    form += corner_weight(tap, fract(cells - 0.5)) * vec4(corner.uphill, corner.bump);
    rest += corner_weight(tap, fract(cells - 0.5)) * vec4(corner.steepness, corner.sun, corner.sky, corner.cover);
  }
  return Surface(form.xy, form.zw, rest.x, rest.y, rest.z, rest.w);
}

#if defined(KERNEL_spread_covers)
WRITE(vec4, covers);
#else
READ(vec4, covers);
#endif

float cover_at(int body, vec2 position) {
  vec2 cells = (position - style.stage_min) * style.cells_per_height - 0.5;
  float cover = 0.0;
  for (int tap = 0; tap < 4; ++tap) cover += corner_weight(tap, fract(cells)) * covers[index_of(ivec2(floor(cells)) + corner_offset(tap), light_grid)][body];
  return cover;
}

int first_of_block(ivec2 block) { return 4 * (light_grid.x * light_grid.y + index_of(block, light_grid / kCellBlock)); }

int first_of_gap_colour(ivec2 block) {
  int cells = light_grid.x * light_grid.y;
  return 4 * (cells + cells / (kCellBlock * kCellBlock) + index_of(block, light_grid / kColourBlock));
}

float air_cover_at(vec2 cells) {
  vec2 blocks = cells / float(kCellBlock) - 0.5;
  float cover = 0.0;
  for (int tap = 0; tap < 4; ++tap) cover += corner_weight(tap, fract(blocks)) * float(light_sums[first_of_block(ivec2(floor(blocks)) + corner_offset(tap)) + 3]);
  return cover / kCoverUnit / float(kCellBlock * kCellBlock);
}

#define held_area (float(held_cover) / 256.0 / (style.cells_per_height.x * style.cells_per_height.y))
#include "rules/light.glsl"

Particle particle_at(int index) {
  int first = 1 + index * stride;
  vec4 places = uintBitsToFloat(snapshot[first]);
  vec4 state = uintBitsToFloat(snapshot[first + 1]);
  uvec4 rest = snapshot[first + 2];
  vec2 starts = unpackHalf2x16(rest.y);
  vec4 traits = unpackUnorm4x8(rest.z);
  float to_come = 1.0 - style.progress;
  return Particle(rest.x, places.xy - (places.xy - places.zw) * to_come, state.xy, mix(starts.x / 1024.0, state.z, style.progress),
                  traits.z, traits.x, int(rest.z >> 24u & 3u), traits.y, state.w - starts.y * to_come,
                  float(rest.z >> 26u) / 63.0, unpackSnorm4x8(rest.w).w, rest.w & 0xFFFFFFu);
}

#ifdef KERNEL_find_held_area
void main() {
  EACH_OF(index, int(snapshot[0].x));
  Particle particle = particle_at(index);
  if (particle.layer == kHeldLayer) atomicAdd(held_cover, uint(cover_of(particle.radius, particle.opacity) * 256.0 + 0.5));
}
#endif

#ifdef KERNEL_splat
void main() {
  EACH_OF(index, int(snapshot[0].x));
  Particle particle = particle_at(index);
  vec2 cells = (particle.position - style.stage_min) * style.cells_per_height;
  float cover = cover_of(particle.radius, particle.opacity);
  if (!is_within(cells, vec2(0.0), vec2(light_grid))) return;
  bool unbroken = is_unbroken(particle.layer, particle.id, particle.age, particle.lump, style.dyed != 0);
  bool held = is_in_held_body(particle.layer, unbroken);
  if (!held && particle.layer != kHeapedLayer) {
    if (!covers_air(unbroken)) return;
    vec2 blocks = cells / float(kCellBlock) - 0.5;
    for (int tap = 0; tap < 4; ++tap)
      atomicAdd(light_sums[first_of_block(ivec2(floor(blocks)) + corner_offset(tap)) + 3], int(round(kCoverUnit * cover * corner_weight(tap, fract(blocks)))));
    return;
  }
  for (int tap = 0; tap < 4; ++tap) {
    int first = 4 * index_of(ivec2(floor(cells - 0.5)) + corner_offset(tap), light_grid) + (held ? kHeldBody : kHeapBody);
    float amount = kCoverUnit * cover * corner_weight(tap, fract(cells - 0.5));
    atomicAdd(light_sums[first], int(round(amount)));
    if (style.sunlit != 0) atomicAdd(light_sums[first + 2], int(round(amount * rise_of(particle.layer, particle.id, particle.lump, particle.colour))));
  }
  if (style.own_colours == 0) return;
  ivec4 colour = ivec4(round(kBloomUnit * gap_colour_of(particle.layer, particle.colour)));
  for (int channel = 0; channel < 4; ++channel) atomicAdd(light_sums[first_of_gap_colour(ivec2(cells) / kColourBlock) + channel], colour[channel]);
}
#endif

// In each grid that follows, x is the held sand's and y the heap's. These are their covers, and then their lumps.
#ifdef KERNEL_find_covers
WRITE(vec4, pyramid_source);

void main() {
  EACH(k);
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 9; ++tap) {
    int first = 4 * index_of(cell_of(k, light_grid) + blur_offset(tap), light_grid);
    sum += blur_weight(tap) / kCoverUnit * vec4(light_sums[first], light_sums[first + 1], light_sums[first + 2], light_sums[first + 3]);
  }
  pyramid_source[k] = style.sunlit != 0 ? vec4(min(sum.xy, 1.0), lump_of(sum.z, sum.x), lump_of(sum.w, sum.y)) : sum;
}
#endif

#ifdef KERNEL_spread_covers
READ(vec4, blurs);

void main() {
  EACH(k);
  covers[k].x = spread_cover(covers[k].x, blurs[k].x);
}
#endif

// For each cell, how many it is from one outside the held sand in its column, or the depth of its tone; and after those, the skyline.
#ifdef KERNEL_scan_columns
READ(vec4, blurs);
READ(vec4, wides);
WRITE(float, columns);

void main() {
  EACH(x);
  float skyline = 0.0;
  float apart = 1e4;
  for (int k = x; k < light_grid.x * light_grid.y; k += light_grid.x) {
    skyline += skyline_cover(blurs[k].y, wides[k].y) / style.cells_per_height.y;
    columns[k] = apart = is_inside(covers[k].x, blurs[k].x) ? apart + 1.0 : 0.0;
  }
  for (int k = (light_grid.y - 1) * light_grid.x + x; k >= 0; k -= light_grid.x) {
    columns[k] = style.tones != 0 ? depth_of_tone(blurs[k].x) : min(columns[k], apart);
    apart = columns[k] + 1.0;
  }
  columns[light_grid.x * light_grid.y + x] = skyline;
}
#endif

#ifdef KERNEL_find_range
READ(float, columns);
WRITE(float, range);

void main() {
  EACH(x);
  int reach = int(kWidestDune * style.cells_per_height.x);
  float highest = 0.0;
  for (int other = max(x - reach, 0); other <= min(x + reach, light_grid.x - 1); ++other)
    highest = max(highest, range_under(columns[light_grid.x * light_grid.y + other], float(other - x) / style.cells_per_height.x));
  range[x] = highest;
}
#endif

#ifdef KERNEL_find_depths
READ(float, columns);
READ(float, range);
WRITE(vec4, depths);

void main() {
  EACH(k);
  ivec2 cell = cell_of(k, light_grid);
  float deepest = kDeepest * style.cells_per_height.y;
  float nearest = min(columns[k], deepest);
  for (int aside = 1; float(aside) < nearest; ++aside) {
    float column = min(columns[index_of(cell - ivec2(aside, 0), light_grid)], columns[index_of(cell + ivec2(aside, 0), light_grid)]);
    nearest = min(nearest, length(vec2(aside, column)));
  }
  vec2 at = (vec2(cell) + 0.5) / style.cells_per_height;
  float column = ridge_column(at, range[cell.x]);
  float skyline = mix(range[int(column)], range[int(column) + 1], fract(column));
  float held = style.tones != 0 ? columns[k] : depth_for(nearest);
  depths[k] = vec4(held, depth_in_heap(range[cell.x], at.y) > 0.0 ? depth_in_heap(skyline, at.y) : 0.0, 0.0, 0.0);
}
#endif

#ifdef KERNEL_wander
READ(vec4, depths);
WRITE(vec4, pyramid_source);

void main() {
  EACH(k);
  vec4 moved = vec4(0.0);
  for (int body = 0; body < 2; ++body) {
    vec2 cells = vec2(cell_of(k, light_grid)) + wandering(body, depths[k][body], covers[k][body + 2]);
    for (int tap = 0; tap < 4; ++tap) moved[body] += corner_weight(tap, fract(cells)) * depths[index_of(ivec2(floor(cells)) + corner_offset(tap), light_grid)][body];
  }
  pyramid_source[k] = moved;
}
#endif

#ifdef KERNEL_find_horizons
READ(vec4, depths);
WRITE(vec4, pyramid_source);

vec2 heights_at(int k) { return vec2(height_of(depths[k].x, covers[k].x, covers[k].z), height_of(depths[k].y, covers[k].y, covers[k].w)); }

void main() {
  EACH(k);
  vec2 here = heights_at(k);
  vec2 horizon = vec2(0.0);
  for (int step = 0; step < kShadowSteps; ++step) {
    ivec2 there = cell_of(k, light_grid) + ivec2(style.shadow_steps[step].xy);
    if (there == clamp(there, ivec2(0), light_grid - 1)) horizon = max(horizon, (heights_at(index_of(there, light_grid)) - here) * style.shadow_steps[step].z);
  }
  pyramid_source[k] = vec4(horizon, 0.0, 0.0);
}
#endif

#ifdef KERNEL_map_surfaces
READ(vec4, depths);
READ(vec4, wides);
READ(vec4, horizons);

// The depths, and the lumps.
vec4 form_at(ivec2 cell) { return vec4(depths[index_of(cell, light_grid)].xy, covers[index_of(cell, light_grid)].zw); }

void main() {
  EACH(k);
  ivec2 cell = cell_of(k, light_grid);
  vec4 across = (form_at(cell + ivec2(1, 0)) - form_at(cell - ivec2(1, 0))) / 2.0;
  vec4 upward = (form_at(cell + ivec2(0, 1)) - form_at(cell - ivec2(0, 1))) / 2.0;
  for (int body = 0; body < 2; ++body) {
    surfaces[2 * k + body] = surface_of(body, vec2(across[body], upward[body]), vec2(across[body + 2], upward[body + 2]), depths[k][body],
                                        horizons[k][body], covers[k][body], wides[k].xy);
  }
}
#endif

#ifdef KERNEL_gather_bloom
WRITE(vec4, pyramid_source);

void main() {
  EACH(k);
  int first = first_of_block(cell_of(k, light_grid / kCellBlock));
  pyramid_source[k] = vec4(uint(light_sums[first]), uint(light_sums[first + 1]), uint(light_sums[first + 2]), 0.0) / kBloomUnit;
}
#endif

#ifdef KERNEL_paint_backdrop
READ(vec4, pyramid_sum);
WRITE(vec4, backdrop);

vec3 sand_at(ivec2 cell) {
  if (style.own_colours == 0) return style.mean_colour.rgb;
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 4; ++tap) {
    int first = first_of_gap_colour(parent_cell(cell, tap));
    sum += parent_weight(tap) * vec4(light_sums[first], light_sums[first + 1], light_sums[first + 2], light_sums[first + 3]);
  }
  return gap_colour_from(sum / kBloomUnit);
}

void main() {
  EACH(k);
  ivec2 cell = cell_of(k, light_grid);
  vec2 place = (vec2(cell) + 0.5) * 2.0 / vec2(light_grid) - 1.0;
  vec4 light = vec4(style.ground.rgb, 0.0);
  if (style.sunlit != 0)
    light = wall_light(place, sand_at(cell), air_before(vec2(cell) + 0.5), surfaces[2 * k + kHeldBody], surfaces[2 * k + kHeapBody]);
  light.rgb = graded(light.rgb, style.grade);
  if (style.lightbox != 0) light.rgb = lamp_light(place, covers[k].x, absorption_of(style.mean_colour.rgb, style.grade));
  for (int tap = 0; tap < (style.lightbox != 0 ? 0 : 16); ++tap) {
    ivec2 halfway = clamp(parent_cell(cell, tap / 4), ivec2(0), light_grid / 2 - 1);
    light.rgb += parent_weight(tap / 4) * parent_weight(tap % 4) * pyramid_sum[index_of(parent_cell(halfway, tap % 4), light_grid / kCellBlock)].rgb;
  }
  backdrop[(light_grid.y - 1 - cell.y) * light_grid.x + cell.x] = light;
}
#endif

// Sprites are made for a part of the particles at a time, the same number for each.
#ifdef KERNEL_sprites
layout(std430) restrict writeonly buffer sprites_block {
  uvec4 draw_call;
  Sprite sprites[];
};

uniform int first_particle;
uniform int sprites_each;
uniform bool of_trails;

bool is_lit() { return style.lit != 0; }

vec2 trail_offset(int index, int point) {
  uvec4 two = snapshot[1 + index * stride + kStoredSize + point / 2];
  return uintBitsToFloat(point % 2 == 0 ? two.xy : two.zw) - uintBitsToFloat(snapshot[1 + index * stride].xy);
}

void put(int place, Sprite sprite) {
  sprites[place] = sprite;
  vec3 footprint = footprint_of(sprite);
  ivec2 blocks = light_grid / kCellBlock;
  if (style.bloom == 0.0 || any(lessThan(footprint.xy, vec2(0.0))) || any(greaterThanEqual(footprint.xy, vec2(blocks)))) return;
  int first = first_of_block(ivec2(footprint.xy));
  vec3 sent = min(sprite.colour * footprint.z, 100.0) * kBloomUnit + 0.5;
  for (int channel = 0; channel < 3; ++channel) atomicAdd(light_sums[first + channel], int(sent[channel]));
}

#include "rules/paint.glsl"
#include "rules/grains.glsl"
#include "rules/fines.glsl"
#include "rules/sprites.glsl"

void main() {
  int count = clamp(int(snapshot[0].x) - first_particle, 0, items);
  if (item_index() == 0) draw_call = uvec4(4, count * sprites_each, 0, 0);
  EACH_OF(item, count);
  Particle particle = particle_at(first_particle + item);
  int place = item * sprites_each;
  if (of_trails) place = put_trail(particle, first_particle + item, place);
  if (!of_trails && !is_hidden(particle)) place = put_particle(particle, light_on(particle), place);
  // Those that it does not need lie far outside the picture.
  for (; place < (item + 1) * sprites_each; ++place) sprites[place] = plain_sprite(vec2(-1e4), 0.0);
}
#endif
