// What both renderers draw. Lengths are in pixels, y is down. C++ and GLSL lay it out alike.
struct Sprite {
  vec3 colour;    // already multiplied by the opacity
  float opacity;  // with 0, a lit sprite only adds light
  vec3 sun;       // as its shape's function in shading.glsl takes it
  float radius;
  vec2 head;
  vec2 heading;   // a unit vector; a mineral's is divided by its half-width
  vec2 form;      // a streak's length behind the head, and the radius gained for each pixel of that; else as `sun`
  float stretch;  // a mineral's width over its length. For fines, the number of their stamp, or below 0 for none
  int shape;
};

// Lit shapes are in linear light, and go over each other in order.
CONST int kMineralShape = 0;
CONST int kBallShape = 1;
CONST int kStreakShape = 2;
CONST int kBlurShape = 3;
CONST int kHaloShape = 4;
CONST int kParcelShape = 5;
CONST int kSprayShape = 6;

// Flat shapes are in sRGB. In each channel the brightest wins, so their order does not matter and cannot flicker.
CONST int kDashShape = 7;
CONST int kDiscShape = 8;  // a dash with no length

// Parcels and sprays that have one stamp and one Material differ only in their colour, their opacity, a parcel's
// contrast and whole pixels of their place. So the CPU shades each stamp once.
CONST int kParcelStamps = 3 * 64 * 16;
CONST int kPlainParcels = 56;  // of the 64 patterns; the others have a coarse grain
CONST float kSeedsApart = 131072;
CONST int kStamps = kParcelStamps + 32 * (16 + 5 * 32);

CONST float kMineralReach = 1.2F;  // of a chip's corners, over its radius

// What the pixels of a whole scene share.
struct Material {
  vec3 tint;      // of the palest fines, over their parcel's colour, less 1
  float spacing;  // of the lattice that fines lie on
  vec2 to_sun;    // a unit vector; or 0, if nothing is lit from the side
  vec2 origin;    // of the wall
  float height;   // of the picture
  float reach;    // of a parcel's fines
  float density;  // the chance of a fine in a cell at the middle of a parcel; above 1, the full cells reach further
  float shutter;  // seconds
};

// Its least x and y, and its greatest. It fades out within half a pixel of them.
SHARED vec4 bounds_of(REF(Sprite) sprite) {
  if (sprite.shape == kMineralShape) {
    float reach = kMineralReach * sprite.radius;
    return vec4(sprite.head - reach, sprite.head + reach);
  }
  if (sprite.shape == kParcelShape) return vec4(sprite.head - sprite.radius, sprite.head + sprite.radius);
  if (sprite.shape == kSprayShape) {
    vec2 reach = abs(sprite.heading) * sprite.form.x + sprite.radius;
    return vec4(sprite.head - reach, sprite.head + reach);
  }
  vec2 tail = sprite.head - sprite.heading * sprite.form.x;
  float widest = sprite.radius + sprite.form.x * sprite.form.y;
  return vec4(min(sprite.head - sprite.radius, tail - widest), max(sprite.head + sprite.radius, tail + widest));
}
