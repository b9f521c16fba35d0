// All that sprites do for each pixel. This one text is compiled twice: as GLSL, and by draw/rasteriser.cpp as
// C++ in which Real is a vector of pixels. Lengths are in pixels, and (x, y) is the offset from a sprite's head.
CONST float kShoulder = 0.8F;  // brighter light than this is compressed

SHADING Real saturate(Real value) { return min(max(value, 0.0F), 1.0F); }

// From -1 to 1 and back, once for each unit.
SHADING Real zigzag(Real value) { return abs(value - floor(value) - 0.5F) * 4.0F - 1.0F; }

// The pits in a chip's surface, from about -1 to 1.
SHADING Real grit(Real u, Real v) {
  Real first = zigzag(u * 1.3F + v * 0.7F);
  Real second = zigzag(v * 1.7F - u * 0.9F + first * 0.3F);
  Real third = zigzag(u * 4.1F - v * 2.3F + second * 0.5F);
  return first * second * 0.5F + third * zigzag(v * 5.3F + u * 1.9F + first * 0.6F + third * 0.2F) * 0.7F;
}

// A chip with six side faces and a top. Its `sun` is how much each face gains by facing that way.
SHADING void shade_mineral(REF(Sprite) sprite, Real x, Real y, OUT(coverage), OUT(light)) {
  float radius = sprite.radius;
  vec2 cuts = sprite.form;
  vec3 sun = sprite.sun;
  Real u = (x * sprite.heading.x + y * sprite.heading.y) * sprite.stretch;
  Real v = y * sprite.heading.x - x * sprite.heading.y;
  Real a = u + cuts.x;
  Real b = u * 0.42F + v * 0.91F + cuts.y;
  Real c = v * 0.8F - u * 0.6F - (cuts.x + cuts.y) * 0.7F;
  Real edge = max(max(abs(a), abs(b)), abs(c));
  Real corner = (x * x + y * y) * (-0.5F / (kMineralReach * radius)) + 0.5F * kMineralReach * radius;
  coverage = saturate(min(edge * -radius + radius, corner) + 0.5F);

  // The weights choose one face, and blend two along a ridge.
  Real ridge = max(edge, 0.45F) * -radius + 1.0F;
  Real on_a = max(abs(a) * radius + ridge, 0.0F);
  Real on_b = max(abs(b) * radius + ridge, 0.0F);
  Real on_c = max(abs(c) * radius + ridge, 0.0F);
  Real on_top = max(ridge + 0.45F * radius, 0.0F);
  Real faces = on_a * a * sun.x + on_b * b * (0.42F * sun.x + 0.91F * sun.y) + on_c * c * (0.8F * sun.y - 0.6F * sun.x) + on_top * sun.z;
  light = max(faces * reciprocal(on_a + on_b + on_c + on_top) + edge * edge * -0.3F + 1.15F, 0.12F);
  if (radius > 6.0F) light = light + light * grit(u + cuts.y * 40.0F, v + cuts.x * 40.0F) * (0.24F - 1.44F / radius);
}

// A disc that is drawn out behind its head. The offset becomes that from its axis.
SHADING Real cover_streak(REF(Sprite) sprite, INOUT(x), INOUT(y)) {
  Real behind = min(max(x * -sprite.heading.x - y * sprite.heading.y, 0.0F), sprite.form.x);
  x = behind * sprite.heading.x + x;
  y = behind * sprite.heading.y + y;
  return saturate(behind * sprite.form.y + (sprite.radius + 0.5F) - sqrt(x * x + y * y));
}

// A moving disc covers the middle of its path for longest. The offset is from the axis, and the mean is about 1.
SHADING Real shade_blur(Real x, Real y, float radius) {
  return max((x * x + y * y) * (-1.45F / ((radius + 0.5F) * (radius + 0.5F))) + 1.5F, 0.0F);
}

// A glossy ball. `sun` points at the sun, and is as long as its part of the light.
SHADING Real shade_ball(Real x, Real y, float radius, vec3 sun) {
  Real across = x * (1.0F / (radius + 0.5F));
  Real down = y * (1.0F / (radius + 0.5F));
  Real up = sqrt(max((across * across + down * down) * -1.0F + 1.0F, 0.0F));
  Real facing = max(across * sun.x + down * sun.y + up * sun.z, 0.0F);
  Real off_x = across - 0.5F * sun.x;
  Real off_y = down - 0.5F * sun.y;
  Real shine = max((off_x * off_x + off_y * off_y) * -9.0F + 1.0F, 0.0F);
  return up * 0.4F + facing + shine * shine * shine * (9.0F * sun.z) + 0.12F;
}

// Light that spills around a point.
SHADING Real cover_halo(Real x, Real y, float radius) {
  Real inside = max((x * x + y * y) * (-1.0F / (radius * radius)) + 1.0F, 0.0F);
  inside = inside * inside;
  return inside * inside;
}

// Fines lie on lattices that move with their grain, at most one in each cell, and never reach past it. So a pixel
// has only one to look at for each lattice, and a fine's edge is smooth wherever it lies between pixels.
CONST float kSharpFine = 0.7F;  // pixels: the width of its edge

// Puts one lattice's fines over what is there. (u, v) is from the parcel's centre, in cells.
SHADING void add_fines(REF(Sprite) sprite, REF(Material) material, float offset, Real u, Real v, INOUT(coverage), INOUT(gain), INOUT(pale)) {
  float spacing = material.spacing;
  float reach = sprite.radius + 0.5F - 0.5F * spacing;
  Real centre_u = floor(u + offset) + (0.5F - offset);
  Real centre_v = floor(v + offset) + (0.5F - offset);
  Real mineral = chance(centre_u * 2.0F + centre_v * 8192.0F + (sprite.form.x + 4096.0F));
  Real rarity = fract(mineral * 64.0F);
  Real facet = fract(mineral * 2048.0F) - 0.5F;
  u = u - centre_u;
  v = v - centre_v;
  Real apart = u * u + v * v;
  // Fines that span several pixels show their corners and their sizes.
  float resolved = clamp(0.5F * spacing - 1.2F, 0.0F, 1.0F);
  if (resolved > 0.0F) {
    Real size = fract(mineral * 65536.0F) - 0.5F;
    u = u + facet * size * (0.3F * resolved);
    Real skewed = v + u * facet * 1.2F;
    Real corner = max(max(abs(u * 0.8F + skewed * size), abs(skewed)), abs(u * (size + 0.9F) - skewed * 0.5F));
    apart = max(max(apart, u * u + v * v), corner * corner * (rarity + 1.1F) * resolved);
  }
  Real far = (centre_u * centre_u + centre_v * centre_v) * (spacing * spacing / (reach * reach));
  Real present = (far * -1.0F + 1.0F) * material.density - rarity * (reach * reach / (material.reach * material.reach));
  Real cover = saturate(min((apart * -1.0F + 0.25F) * (spacing * (spacing + 4.0F) / (4.0F + spacing * kSharpFine)), present * 40.0F));
  // A few are pale quartz, and a few are near black.
  Real tone = mineral * 2.0F - 1.0F;
  Real lit = u * sprite.sun.x + v * sprite.sun.y + facet * sprite.sun.z + max(tone * 14.0F - 13.0F, 0.0F) + min(tone * 14.0F + 13.1F, 0.0F) + 1.0F;
  if (resolved > 0.0F) lit = lit * (apart * (-2.4F * resolved) + (1.0F + 0.3F * resolved));
  lit = max(lit, 0.08F);
  coverage = (coverage * -1.0F + 1.0F) * cover + coverage;
  gain = (lit - gain - 1.0F) * cover + gain;
  pale = (tone * lit - pale) * cover + pale;
}

// One that is larger than the rest, with its shadow. `kind` runs from 0 for a dark one to 1 for a pale one.
SHADING void add_coarse_grain(REF(Material) material, float kind, Real x, Real y, Real u, Real v, INOUT(coverage), INOUT(gain), INOUT(pale)) {
  float radius = min((0.5F + 0.3F * fract(3.3F * kind)) * material.spacing, 0.55F * material.reach);
  Real shadow_x = x + 0.8F * radius * material.to_sun.x;
  Real shadow_y = y + 0.8F * radius * material.to_sun.y;
  Real shadow = saturate((shadow_x * shadow_x + shadow_y * shadow_y) * (-1.0F / (radius * radius)) + 1.2F);
  gain = (gain * -1.0F - coverage * 0.75F) * shadow + gain;
  Real outline = max(max(abs(u * 1.15F + v * 0.2F), abs(v * 0.9F - u * 0.45F)), abs(u * 0.55F + v * 0.8F)) * material.spacing;
  Real cover = saturate((outline * -1.0F + 0.85F * radius) * (1.0F / kSharpFine) + 0.5F);
  Real lit = (x * material.to_sun.x + y * material.to_sun.y) * (0.55F / radius) + 1.0F;
  lit = max(lit, 0.2F) * (0.15F + 2.0F * kind * kind);
  coverage = (coverage * -1.0F + 1.0F) * cover + coverage;
  gain = (lit - gain - 1.0F) * cover + gain;
  pale = (lit * (2.0F * kind - 1.0F) - pale) * cover + pale;
}

// Packed fines, at full contrast. `form` is their seed and their contrast; `sun` is what a fine gains across
// itself, and by its facet. `gain` is the light beyond the coverage.
SHADING void shade_parcel(REF(Sprite) sprite, REF(Material) material, Real x, Real y, OUT(coverage), OUT(gain), OUT(pale)) {
  vec2 heading = sprite.heading / material.spacing;
  Real u = x * heading.x + y * heading.y;
  Real v = y * heading.x - x * heading.y;
  coverage = gain = pale = x * 0.0F;
  add_fines(sprite, material, 0.0F, u, v, coverage, gain, pale);
  add_fines(sprite, material, 0.5F, u, v, coverage, gain, pale);
  float kind = sprite.form.x / kSeedsApart - float(kPlainParcels);
  if (kind >= 0.0F && material.to_sun != vec2(0.0F)) add_coarse_grain(material, kind / 8.0F, x, y, u, v, coverage, gain, pale);
}

// Fines in flight, each drawn out by its speed, in a veil of those too small to see. `form` is half of its length
// and that of a fine's streak; `sun` is the chance of a fine, the veil's opacity, and the seed.
SHADING Real cover_spray(REF(Sprite) sprite, REF(Material) material, Real x, Real y) {
  float spacing = material.spacing;
  float longest = sprite.form.x + sprite.radius;
  float streak = 0.45F * spacing + sprite.form.y;
  float cell = 3.0F * streak;
  Real across = y * sprite.heading.x - x * sprite.heading.y;
  Real along = x * sprite.heading.x + y * sprite.heading.y;
  Real inside = max(across * across * (-1.0F / (sprite.radius * sprite.radius)) + along * along * (-1.0F / (longest * longest)) + 1.0F, 0.0F);
  Real v = across * (1.0F / spacing) + 0.37F * sprite.sun.z;
  Real column = floor(v) * 8192.0F + 64.0F * sprite.sun.z;
  Real u = along * (1.0F / cell) + chance(column + 4096.0F);
  Real luck = chance(floor(u) + column);
  Real shine = fract(luck * 1024.0F);
  u = (fract(u) - 0.5F) * 3.0F + (fract(luck * 32.0F) - 0.5F);
  v = (fract(v) - 0.5F) * 2.6F + (fract(luck * 16384.0F) - 0.5F) * 0.6F;
  Real cover = saturate(((u * u + v * v) * (shine - 2.0F) + 1.0F) * (0.45F * spacing)) * saturate((inside * sprite.sun.x - luck) * 12.0F);
  cover = min(cover * (shine * shine * shine * 1.5F + 0.4F) * sqrt(0.6F * spacing / streak), 1.0F);
  Real veil = inside * inside * sprite.sun.y;
  return cover + veil - cover * veil;
}

// `shape` is the sprite's own, which C++ gives as a constant. `pale` is how much of the material's tint a parcel has.
SHADING void shade_lit(REF(Sprite) sprite, REF(Material) material, int shape, Real x, Real y, OUT(coverage), OUT(light), OUT(pale)) {
  pale = x * 0.0F;
  light = pale + 1.0F;
  if (shape == kParcelShape) {
    shade_parcel(sprite, material, x, y, coverage, light, pale);
  } else if (shape == kSprayShape) {
    coverage = cover_spray(sprite, material, x, y);
  } else if (shape == kMineralShape) {
    shade_mineral(sprite, x, y, coverage, light);
  } else if (shape == kHaloShape) {
    coverage = cover_halo(x, y, sprite.radius);
  } else {
    coverage = cover_streak(sprite, x, y);
    if (shape == kBallShape) light = shade_ball(x, y, sprite.radius, sprite.sun);
    if (shape == kBlurShape) coverage = coverage * shade_blur(x, y, sprite.radius);
  }
}

// What that gives to one channel, over the sprite's colour.
SHADING Real light_given(REF(Sprite) sprite, int shape, float tint, Real coverage, Real light, Real pale) {
  return shape == kParcelShape ? (pale * tint + light) * sprite.form.y + coverage : coverage * light;
}

// The slope of smooth noise along `way`, and its value from -0.5 to 0.5. Its features are about 1 wide.
SHADING Real noise_slope(Real u, Real v, vec2 way, OUT(value)) {
  Real key = floor(u) + floor(v) * 4099.0F;
  Real corner = chance(key);
  Real along_u = chance(key + 1.0F) - corner;
  Real along_v = chance(key + 4099.0F) - corner;
  Real twist = chance(key + 4100.0F) - corner - along_u - along_v;
  u = fract(u);
  v = fract(v);
  Real eased_u = u * u * (u * -2.0F + 3.0F);
  Real eased_v = v * v * (v * -2.0F + 3.0F);
  along_u = twist * eased_v + along_u;
  value = along_u * eased_u + along_v * eased_v + corner - 0.5F;
  return along_u * (u - u * u) * (6.0F * way.x) + (twist * eased_u + along_v) * (v - v * v) * (6.0F * way.y);
}

// How much brighter than its mean the wall is at a pixel. It is rough plaster: coats that a trowel has left, and
// two sizes of grit, which fade where they would be finer than a pixel.
SHADING Real shade_wall(REF(Material) material, Real x, Real y) {
  x = (x - material.origin.x) * (1.0F / material.height);
  y = (y - material.origin.y) * (1.0F / material.height);
  Real u = x * 0.8F + y * 0.6F;
  Real v = y * 0.8F - x * 0.6F;
  vec2 way = vec2(0.8F * material.to_sun.x + 0.6F * material.to_sun.y, 0.8F * material.to_sun.y - 0.6F * material.to_sun.x);
  Real fine = x;
  Real coarse = x;
  Real coat = x;
  Real fine_slope = noise_slope(u * 370.0F, v * 370.0F, way, fine);
  Real coarse_slope = noise_slope(x * 61.0F + fine * 0.6F, y * 83.0F + fine * 0.5F, material.to_sun, coarse);
  Real coat_slope = noise_slope(u * 7.0F + coarse * 0.22F, v * 11.0F + coarse * 0.2F + fine * 0.04F, way, coat);
  Real ledge = saturate(abs(coat - 0.08F) * -22.0F + 1.0F);
  return coat * 0.3F + coarse * 0.08F - coat_slope * (ledge * 0.3F + 0.05F) - coarse_slope * (coat * 0.14F + 0.09F) -
         fine_slope * (coarse * 0.25F + coat * 0.25F + 0.27F) * min(material.height / 900.0F, 1.0F);
}

// At a point p of a unit disc, the light is 1 - sun.z |p - sun.xy|^2.
SHADING void shade_flat(REF(Sprite) sprite, int shape, Real x, Real y, OUT(coverage), OUT(light)) {
  coverage = shape == kDiscShape ? saturate(sqrt(x * x + y * y) * -1.0F + (sprite.radius + 0.5F)) : cover_streak(sprite, x, y);
  vec3 sun = sprite.sun;
  float unit = 1.0F / (sprite.radius + sprite.form.x * sprite.form.y + 0.5F);
  float slope = 2.0F * sun.z * unit;
  light = (x * x + y * y) * (-sun.z * unit * unit) +
          (y * (slope * sun.y) + (x * (slope * sun.x) + (1.0F - sun.z * (sun.x * sun.x + sun.y * sun.y))));
}

// From linear light to sRGB, within 0.6 of a level in 255.
SHADING Real encode(Real light) {
  Real s = sqrt(light);
  return s * (s * (s * (s * -23.1419F + 249.651F) + 25.6754F)  - 0.38341F) *
         reciprocal(s * (s * 237.775F + 13.1907F) + 1.0F);
}

// Light above the shoulder is compressed with its hue kept, and turns white only when very bright.
SHADING void compress(INOUT(red), INOUT(green), INOUT(blue)) {
  red = min(red, 1000.0F);  // which also removes what overflowed a buffer of half floats
  green = min(green, 1000.0F);
  blue = min(blue, 1000.0F);
  Real peak = max(max(red, green), max(blue, kShoulder));
  Real excess = peak - kShoulder;
  Real shown = excess * (1.0F - kShoulder) * reciprocal(excess + (1.0F - kShoulder)) + kShoulder;
  Real lost = (peak - shown) * 0.15F;
  Real white = lost * reciprocal(lost + 1.0F) * shown;
  Real scale = (shown - white) * reciprocal(peak);
  red = red * scale + white;
  green = green * scale + white;
  blue = blue * scale + white;
}

// From compressed light to the display's levels. `noise` is from 0 to 1, and dithers.
SHADING void develop(INOUT(red), INOUT(green), INOUT(blue), Real noise) {
  Real dither = (noise - 0.5F) * (0.9F / 255.0F);
  red = saturate(encode(red) + dither);
  green = saturate(encode(green) + dither);
  blue = saturate(encode(blue) + dither);
}

// An even pattern of the pixel's place, which costs a video encoder little, as it never changes.
SHADING Real dither_at(Real column, float row) {
  Real sum = column * 0.75F + row * 0.5625F;
  return sum - floor(sum);
}
