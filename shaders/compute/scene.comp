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
};

layout(std430) restrict readonly buffer style_block { Style style; };
READ(uvec4, snapshot);

// Sums are of integers, so that their order does not matter.
const float kCoverUnit = 16384.0;
const float kBloomUnit = 65536.0;
layout(std430) restrict buffer light_sums_block {
  uint held_cover;  // in sixteenths of a cell
  int light_sums[];  // for each cell, the four grids of `covers`; and then for each block, its bloom
};

uniform ivec2 light_grid;
uniform int stride;

// The held sand's sun, the heap's, the wall's, and the held sand's soft cover.
#if defined(KERNEL_cast_shadows)
WRITE(vec4, light_maps);
#else
READ(vec4, light_maps);
#endif

#define INTERPOLATE(sum, values, cells)                                                                   \
  for (int tap = 0; tap < 4; ++tap)                                                                       \
  sum += corner_weight(tap, fract((cells) - 0.5)) * values[index_of(ivec2(floor((cells) - 0.5)) + corner_offset(tap), light_grid)]

float light_at(int map, vec2 cells) {
  vec4 sum = vec4(0.0);
  INTERPOLATE(sum, light_maps, cells);
  return sum[map];
}

#define held_area (float(held_cover) / 16.0 / (style.cells_per_height.x * style.cells_per_height.y))
#define poured_count float(snapshot[0].y)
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
                  float(rest.z >> 26u) / 63.0, unpackSnorm4x8(rest.w).w);
}

int first_bloom() { return 4 * light_grid.x * light_grid.y; }

#ifdef KERNEL_splat
void main() {
  EACH_OF(index, int(snapshot[0].x));
  Particle particle = particle_at(index);
  vec2 cells = (particle.position - style.stage_min) * style.cells_per_height;
  if ((particle.layer != kHeldLayer && particle.layer != kHeapedLayer) || cells != clamp(cells, vec2(0.0), vec2(light_grid))) return;
  for (int tap = 0; tap < 4; ++tap) {
    int first = 4 * index_of(ivec2(floor(cells - 0.5)) + corner_offset(tap), light_grid) + (particle.layer == kHeldLayer ? 0 : 1);
    float amount = kCoverUnit * cover_of(particle.radius, particle.opacity) * corner_weight(tap, fract(cells - 0.5));
    atomicAdd(light_sums[first], int(round(amount)));
    if (style.sunlit != 0) atomicAdd(light_sums[first + 2], int(round(amount * (particle.stratum - 0.5))));
  }
}
#endif

// The cover of the held sand and of the heap, and then their lumps.
#ifdef KERNEL_find_covers
WRITE(vec4, pyramid_source);

vec2 pair_at(int first) { return vec2(light_sums[first], light_sums[first + 1]) / kCoverUnit; }

void main() {
  EACH(k);
  vec2 cover = vec2(0.0);
  for (int tap = 0; tap < 9; ++tap) cover += blur_weight(tap) * pair_at(4 * index_of(cell_of(k, light_grid) + blur_offset(tap), light_grid));
  if (style.sunlit != 0) cover = min(cover, 1.0);
  pyramid_source[k] = vec4(cover, pair_at(4 * k + 2));
  if (cover.x > 0.0 && style.sunlit != 0) atomicAdd(held_cover, uint(cover.x * 16.0 + 0.5));
}
#endif

#ifdef KERNEL_cast_shadows
READ(vec4, pyramid_sum);  // the heights
READ(vec4, blurs);  // soft for the held sand and the heap
READ(vec4, wides);

vec2 height_at(ivec2 cell) { return pyramid_sum[index_of(cell, light_grid)].xy + pyramid_sum[index_of(cell, light_grid)].zw; }

void main() {
  EACH(k);
  ivec2 cell = cell_of(k, light_grid);
  vec2 across = (height_at(cell + ivec2(1, 0)) - height_at(cell - ivec2(1, 0))) / 2.0;
  vec2 upward = (height_at(cell + ivec2(0, 1)) - height_at(cell - ivec2(0, 1))) / 2.0;
  vec4 caster = vec4(0.0);
  INTERPOLATE(caster, blurs, vec2(cell) + to_the_caster());
  float open = past_heap(caster.y, wides[k].y);
  light_maps[k] = vec4(open * sun_on(vec2(across.x, upward.x)), sun_on(vec2(across.y, upward.y)), open * (1.0 - caster.x), blurs[k].x);
}
#endif

#ifdef KERNEL_gather_bloom
WRITE(vec4, pyramid_source);

void main() {
  EACH(k);
  int first = first_bloom() + 3 * k;
  pyramid_source[k] = vec4(uint(light_sums[first]), uint(light_sums[first + 1]), uint(light_sums[first + 2]), 0.0) / kBloomUnit;
}
#endif

#ifdef KERNEL_paint_backdrop
READ(vec4, covers);
READ(vec4, wides);
READ(vec4, pyramid_sum);
WRITE(vec4, backdrop);

void main() {
  EACH(k);
  ivec2 cell = cell_of(k, light_grid);
  vec2 place = (vec2(cell) + 0.5) * 2.0 / vec2(light_grid) - 1.0;
  vec3 light = graded(style.ground.rgb, style.grade);
  if (style.sunlit != 0) light = wall_light(place, covers[k].xy, wides[k].xy, light_maps[k].xy, light_maps[k].z);
  if (style.lightbox != 0) light = lamp_light(place, covers[k].x, absorption_of(style.mean_colour.rgb, style.grade));
  for (int tap = 0; tap < (style.lightbox != 0 ? 0 : 16); ++tap) {
    ivec2 halfway = clamp(parent_cell(cell, tap / 4), ivec2(0), light_grid / 2 - 1);
    light += parent_weight(tap / 4) * parent_weight(tap % 4) * pyramid_sum[index_of(parent_cell(halfway, tap % 4), light_grid / kCellBlock)].rgb;
  }
  backdrop[(light_grid.y - 1 - cell.y) * light_grid.x + cell.x] = vec4(light, 1.0);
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
uint own_colour(int index) { return snapshot[1 + index * stride + 2].w; }

vec2 trail_offset(int index, int point) {
  uvec4 two = snapshot[1 + index * stride + kStoredSize + point / 2];
  return uintBitsToFloat(point % 2 == 0 ? two.xy : two.zw) - uintBitsToFloat(snapshot[1 + index * stride].xy);
}

void put(int place, Sprite sprite) {
  sprites[place] = sprite;
  vec3 footprint = footprint_of(sprite);
  ivec2 blocks = light_grid / kCellBlock;
  if (style.bloom == 0.0 || any(lessThan(footprint.xy, vec2(0.0))) || any(greaterThanEqual(footprint.xy, vec2(blocks)))) return;
  int first = first_bloom() + 3 * index_of(ivec2(footprint.xy), blocks);
  vec3 sent = min(sprite.colour * footprint.z, 100.0) * kBloomUnit + 0.5;
  for (int channel = 0; channel < 3; ++channel) atomicAdd(light_sums[first + channel], int(sent[channel]));
}

#include "rules/paint.glsl"
#include "rules/sprites.glsl"

void main() {
  int count = clamp(int(snapshot[0].x) - first_particle, 0, items);
  if (item_index() == 0) draw_call = uvec4(4, count * sprites_each, 0, 0);
  EACH_OF(item, count);
  Particle particle = particle_at(first_particle + item);
  int place = item * sprites_each;
  place = of_trails ? put_trail(particle, first_particle + item, place) : put_particle(particle, first_particle + item, place);
  // Those that it does not need lie far outside the picture.
  for (; place < (item + 1) * sprites_each; ++place) sprites[place] = plain_sprite(vec2(-1e4), 0.0);
}
#endif
