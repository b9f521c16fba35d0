// The top row of its target is the first, so that gl_FragCoord counts as the sprites do.
flat in vec3 sprite_head_and_radius;
flat in vec4 sprite_form;
flat in vec4 sprite_colour;
flat in vec3 sprite_sun;
flat in vec2 sprite_cuts;
flat in int sprite_shape;

uniform float most_light;

out vec4 pixel;

void main() {
  vec2 at = gl_FragCoord.xy - sprite_head_and_radius.xy;
  float radius = sprite_head_and_radius.z;
  float coverage;
  float light = 1.0;
  if (sprite_shape == kMineralShape) {
    shade_mineral(at.x, at.y, dot(at, sprite_form.xy), dot(at, sprite_form.zw), radius, sprite_cuts, sprite_sun,
                  coverage, light);
  } else if (sprite_shape == kHaloShape) {
    coverage = cover_halo(at.x, at.y, radius);
  } else {
    coverage = cover_streak(at.x, at.y, radius, sprite_form.xy, sprite_form.z, sprite_form.w);
    if (sprite_shape == kBallShape) light = shade_ball(at.x, at.y, radius, sprite_sun);
    if (sprite_shape == kBlurShape) coverage *= shade_blur(at.x, at.y, radius);
  }
  pixel = coverage * vec4(sprite_colour.rgb * min(light, most_light), sprite_colour.a);
}
