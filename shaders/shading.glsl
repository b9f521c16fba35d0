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

// `shape` is the sprite's own, which C++ gives as a constant. `light` comes in as 1.
SHADING void shade_lit(REF(Sprite) sprite, int shape, Real x, Real y, OUT(coverage), INOUT(light)) {
  if (shape == kMineralShape) {
    shade_mineral(sprite, x, y, coverage, light);
  } else if (shape == kHaloShape) {
    coverage = cover_halo(x, y, sprite.radius);
  } else {
    coverage = cover_streak(sprite, x, y);
    if (shape == kBallShape) light = shade_ball(x, y, sprite.radius, sprite.sun);
    if (shape == kBlurShape) coverage = coverage * shade_blur(x, y, sprite.radius);
  }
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
