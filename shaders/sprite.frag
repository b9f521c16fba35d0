// It is compiled with FLAT for the flat shapes, since software OpenGL pays for every branch.
flat in vec4 sprite_paint;
flat in vec4 sprite_sun_and_radius;
flat in vec4 sprite_head_and_heading;
flat in vec3 sprite_form_and_stretch;
flat in int sprite_shape;

uniform vec2 picture_corner;  // its upper left, in the framebuffer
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
  shade_lit(sprite, sprite.shape, at.x, at.y, coverage, light);
  pixel = coverage * vec4(sprite.colour * (absorbing ? min(light, 1.0) : light), sprite.opacity);
#endif
}
