// Lights a snapshot that is on the GPU, and makes its sprites. The steps are those of draw/light_map.cpp,
// draw/backdrop.cpp, draw/lit_sprites.cpp and draw/sprites.cpp, and the rules are shared with them.
#include "constants.glsl"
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
  vec2 since;  // how far it moves in the rest of its step
  uint colour;
};

struct Sprite {
  vec2 head;
  vec2 heading;
  float streak;
  float radius;
  vec3 colour;
  float flare;
};

struct LitSprite {
  vec2 head;
  float radius;
  vec4 form;
  vec3 colour;
  float opacity;
  vec3 sun;
  vec2 cuts;
  int shape;
};

layout(std430) restrict readonly buffer style_block {
  vec4 shades[256];
  Style style;
};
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
uniform float progress;

const int kCellBlock = 4;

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
#include "rules/placing.glsl"

vec3 shade_at(float tone) { return shades[int(tone * 255.0 + 0.001)].rgb; }

#include "rules/flat_sprites.glsl"
#include "rules/lit_sprites.glsl"

Particle particle_at(int index) {
  int first = 1 + index * stride;
  vec4 places = uintBitsToFloat(snapshot[first]);
  vec4 state = uintBitsToFloat(snapshot[first + 1]);
  uvec4 rest = snapshot[first + 2];
  vec2 starts = unpackHalf2x16(rest.y);
  vec4 traits = unpackUnorm4x8(rest.z);
  vec2 since = (places.xy - places.zw) * (1.0 - progress);
  return Particle(rest.x, places.xy - since, state.xy, mix(starts.x / 1024.0, state.z, progress), traits.z, traits.x,
                  int(rest.z >> 24u), traits.y, state.w - starts.y * (1.0 - progress), since, rest.w);
}

// The trail is that of the step's end, so it is moved back with the particle.
vec2 trail_point(int index, Particle particle, int point) {
  uvec4 two = snapshot[1 + index * stride + kStoredSize + point / 2];
  return uintBitsToFloat(point % 2 == 0 ? two.xy : two.zw) - particle.since;
}

vec3 to_linear(vec3 colour) {
  return mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), greaterThan(colour, vec3(0.04045)));
}
vec3 own_colour(Particle particle) { return to_linear(unpackUnorm4x8(particle.colour).bgr); }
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
  vec3 light = graded_light(style.ground.rgb);
  if (style.sunlit != 0) light = wall_light(place, covers[k].xy, wides[k].xy, light_maps[k].xy, light_maps[k].z);
  if (style.lightbox != 0) light = lamp_light(place, covers[k].x, absorption_of(style.mean_colour.rgb));
  for (int tap = 0; tap < (style.lightbox != 0 ? 0 : 16); ++tap) {
    ivec2 halfway = clamp(parent_cell(cell, tap / 4), ivec2(0), light_grid / 2 - 1);
    light += parent_weight(tap / 4) * parent_weight(tap % 4) * pyramid_sum[index_of(parent_cell(halfway, tap % 4), light_grid / kCellBlock)].rgb;
  }
  backdrop[(light_grid.y - 1 - cell.y) * light_grid.x + cell.x] = vec4(light, 1.0);
}
#endif

// Sprites are made for a part of the particles at a time, the same number for each. Those that a particle does
// not need lie far outside the picture.
#if defined(KERNEL_flat_sprites) || defined(KERNEL_lit_sprites)
layout(std430) restrict buffer sprites_block {
  uvec4 draw_call;
  uint sprites[];
};

uniform int first_particle;
uniform int sprites_each;
uniform bool of_trails;

const vec2 kNowhere = vec2(-1e4);
int cursor;

void put(float value) { sprites[cursor++] = floatBitsToUint(value); }
void put(vec2 values) { put(values.x); put(values.y); }
void put(vec3 values) { put(values.xy); put(values.z); }

// Returns the number of particles in this part.
int begin_part(int floats_each) {
  int count = clamp(int(snapshot[0].x) - first_particle, 0, items);
  if (item_index() == 0) draw_call = uvec4(4, count * sprites_each, 0, 0);
  cursor = item_index() * sprites_each * floats_each;
  return count;
}
#endif

#ifdef KERNEL_flat_sprites
void put(Sprite sprite) {
  put(sprite.head); put(sprite.heading); put(sprite.streak); put(sprite.radius); put(sprite.colour); put(sprite.flare);
}

// As Grade::of_colour.
vec3 drawn_colour(Particle particle) {
  vec3 light = graded_light(own_colour(particle));
  light /= max(max(light.r, light.g), max(light.b, 1.0));
  vec3 colour = mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
  return style.negative != 0 ? 1.0 - colour : colour;
}

void main() {
  EACH_OF(item, begin_part(10));
  Particle particle = particle_at(first_particle + item);
  Sprite body = flat_body(particle, style.own_colours != 0 ? drawn_colour(particle) : shade_at(tone_of(particle)));
  if (!of_trails) {
    put(body);
    return;
  }
  vec2 head = place_of(particle.position);
  bool ended = particle.layer != kHeldLayer;
  for (int piece = 0; piece < 3; ++piece) {
    Sprite sprite = flat_trail_piece(particle, body.colour, head, trail_point(first_particle + item, particle, piece), piece);
    head -= sprite.heading * sprite.streak;
    ended = ended || sprite.streak == 0.0;
    if (ended) sprite.head = kNowhere;
    put(sprite);
  }
}
#endif

#ifdef KERNEL_lit_sprites
uniform bool blooming;

void put(LitSprite sprite, bool needed) {
  put(needed ? sprite.head : kNowhere); put(sprite.radius); put(sprite.form.xy); put(sprite.form.zw); put(sprite.colour);
  put(sprite.opacity); put(sprite.sun); put(sprite.cuts);
  sprites[cursor++] = uint(sprite.shape);
  vec3 footprint = footprint_of(sprite);
  if (!needed || !blooming || any(lessThan(footprint.xy, vec2(0.0))) || any(greaterThanEqual(footprint.xy, vec2(light_grid)))) return;
  int first = first_bloom() + 3 * index_of(ivec2(footprint.xy) / kCellBlock, light_grid / kCellBlock);
  vec3 sent = min(sprite.colour * footprint.z / float(kCellBlock * kCellBlock), 100.0) * kBloomUnit + 0.5;
  for (int channel = 0; channel < 3; ++channel) atomicAdd(light_sums[first + channel], int(sent[channel]));
}

LitSprite painted(LitSprite sprite, Particle particle, Illumination lit) {
  vec4 paint = paint_of(sprite, style.own_colours != 0 ? own_colour(particle) : palette_colour(particle), lit);
  sprite.colour = paint.rgb;
  sprite.opacity = paint.a;
  return sprite;
}

uniform bool with_shadows;

void main() {
  EACH_OF(item, begin_part(17));
  Particle particle = particle_at(first_particle + item);
  Illumination lit = light_on(particle);
  if (of_trails) {
    vec2 from = particle.position;
    for (int piece = 0; piece < 3; ++piece) {
      vec2 to = trail_point(first_particle + item, particle, piece);
      put(painted(lit_trail_piece(particle, from, to, piece), particle, lit), particle.layer == kHeldLayer);
      from = to;
    }
    return;
  }
  if (with_shadows) put(contact_shadow(particle, lit), particle.radius > style.least_shadowed);
  put(painted(lit_body(particle, lit.sun), particle, lit), true);
  if (style.glints > 0.0) put(glint(particle, lit), flashes(particle.id));
}
#endif
