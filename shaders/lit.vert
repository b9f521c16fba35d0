// One quad for each instance of draw/lit_sprites.hpp's LitSprite. Lengths are in pixels, y is down.
layout(location = 0) in vec3 head_and_radius;
layout(location = 1) in vec4 form;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec3 sun;
layout(location = 4) in vec2 cuts;
layout(location = 5) in int shape;

uniform vec2 picture_size;

flat out vec3 sprite_head_and_radius;
flat out vec4 sprite_form;
flat out vec4 sprite_colour;
flat out vec3 sprite_sun;
flat out vec2 sprite_cuts;
flat out int sprite_shape;

void main() {
  bool chip = shape == kMineralShape;
  vec2 tail = chip ? vec2(0.0) : -form.xy * form.z;
  float margin = (chip ? kMineralReach * head_and_radius.z : head_and_radius.z + form.z * form.w) + 1.0;
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 at = head_and_radius.xy + mix(min(tail, 0.0) - margin, max(tail, 0.0) + margin, corner);
  sprite_head_and_radius = head_and_radius;
  sprite_form = form;
  sprite_colour = colour;
  sprite_sun = sun;
  sprite_cuts = cuts;
  sprite_shape = shape;
  gl_Position = vec4(clamp(at / picture_size, 0.0, 1.0) * 2.0 - 1.0, 0.0, 1.0);
}
