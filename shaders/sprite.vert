// One quad for each instance of Sprite. It is not a point, which cannot be stretched and has a size limit.
layout(location = 0) in vec4 paint;
layout(location = 1) in vec4 sun_and_radius;
layout(location = 2) in vec4 head_and_heading;
layout(location = 3) in vec3 form_and_stretch;
layout(location = 4) in int shape;

flat out Sprite sprite;

void main() {
  sprite = Sprite(paint.rgb, paint.a, sun_and_radius.xyz, sun_and_radius.w, head_and_heading.xy, head_and_heading.zw,
                  form_and_stretch.xy, form_and_stretch.z, shape);
  vec4 bounds = bounds_of(sprite);
  vec2 at = mix(bounds.xy - 1.0, bounds.zw + 1.0, vec2(gl_VertexID & 1, gl_VertexID >> 1));
  gl_Position = vec4((clamp(at / picture_size, 0.0, 1.0) * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
