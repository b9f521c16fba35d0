// It is compiled with FLAT for the flat shapes, since software OpenGL pays for every branch.
flat in Sprite sprite;

uniform vec2 picture_corner;  // its upper left, in the framebuffer
uniform bool absorbing;
uniform bool negative;

out vec4 pixel;

void main() {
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
