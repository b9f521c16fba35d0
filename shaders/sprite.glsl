// What both renderers draw. Lengths are in pixels, y is down. C++ and GLSL lay it out alike.
struct Sprite {
  vec3 colour;    // already multiplied by the opacity
  float opacity;  // with 0, a lit sprite only adds light
  vec3 sun;       // as its shape's function in shading.glsl takes it
  float radius;
  vec2 head;
  vec2 heading;   // a unit vector; a mineral's is divided by its half-width
  vec2 form;      // a mineral's cuts; otherwise its length behind the head, and the radius gained for each pixel of that
  float stretch;  // a mineral's width over its length
  int shape;
};

// Lit shapes are in linear light, and go over each other in order.
CONST int kMineralShape = 0;
CONST int kBallShape = 1;
CONST int kStreakShape = 2;
CONST int kBlurShape = 3;
CONST int kHaloShape = 4;

// Flat shapes are in sRGB. In each channel the brightest wins, so their order does not matter and cannot flicker.
CONST int kDashShape = 5;
CONST int kDiscShape = 6;  // a dash with no length

CONST float kMineralReach = 1.2F;  // of a chip's corners, over its radius

// Its least x and y, and its greatest. It fades out within half a pixel of them.
SHARED vec4 bounds_of(REF(Sprite) sprite) {
  if (sprite.shape == kMineralShape) {
    float reach = kMineralReach * sprite.radius;
    return vec4(sprite.head - reach, sprite.head + reach);
  }
  vec2 tail = sprite.head - sprite.heading * sprite.form.x;
  float widest = sprite.radius + sprite.form.x * sprite.form.y;
  return vec4(min(sprite.head - sprite.radius, tail - widest), max(sprite.head + sprite.radius, tail + widest));
}
