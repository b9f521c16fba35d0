// It is compiled with FLAT for the flat shapes, since software OpenGL pays for every branch.
flat in vec4 sprite_paint;
flat in vec4 sprite_sun_and_radius;
flat in vec4 sprite_head_and_heading;
flat in vec3 sprite_form_and_stretch;
flat in int sprite_shape;

uniform vec2 picture_corner;  // its upper left, in the framebuffer
uniform Material material;
uniform bool absorbing;
uniform bool negative;

out vec4 pixel;

void main() {
  Sprite sprite = THIS_SPRITE;
  vec2 at = (gl_FragCoord.xy - picture_corner) * vec2(1.0, -1.0) - sprite.head;
  float coverage;
  float light = 1.0;
#ifdef FLAT
  shade_flat(sprite, kDashShape, at.x, at.y, coverage, light);
  pixel = vec4(abs(float(negative) - clamp(sprite.colour * coverage * light, 0.0, 1.0)), 1.0);
#else
  float pale;
  shade_lit(sprite, material, sprite.shape, at.x, at.y, coverage, light, pale);
  vec3 given;
  for (int channel = 0; channel < 3; ++channel) given[channel] = light_given(sprite, sprite.shape, material.tint[channel], coverage, light, pale);
  pixel = vec4(sprite.colour * (absorbing ? min(given, coverage) : given), coverage * sprite.opacity);
#endif
}
