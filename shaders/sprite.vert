// One quad for each instance of Sprite. It is not a point, which cannot be stretched and has a size limit.
layout(location = 0) in vec4 paint;
layout(location = 1) in vec4 sun_and_radius;
layout(location = 2) in vec4 head_and_heading;
layout(location = 3) in vec3 form_and_stretch;
layout(location = 4) in int shape;

flat out vec4 sprite_paint;
flat out vec4 sprite_sun_and_radius;
flat out vec4 sprite_head_and_heading;
flat out vec3 sprite_form_and_stretch;
flat out int sprite_shape;

void main() {
  sprite_paint = paint;
  sprite_sun_and_radius = sun_and_radius;
  sprite_head_and_heading = head_and_heading;
  sprite_form_and_stretch = form_and_stretch;
  sprite_shape = shape;
  vec4 bounds = bounds_of(THIS_SPRITE);
  vec2 at = mix(bounds.xy - 1.0, bounds.zw + 1.0, vec2(gl_VertexID & 1, gl_VertexID >> 1));
  gl_Position = vec4((clamp(at / picture_size, 0.0, 1.0) * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
