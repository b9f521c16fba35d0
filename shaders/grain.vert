// One quad for each instance of draw/sprites.hpp's Sprite. Lengths are in pixels, y is down.
layout(location = 0) in vec2 head;
layout(location = 1) in vec2 heading;
layout(location = 2) in vec2 length_and_radius;
layout(location = 3) in vec3 colour;
layout(location = 4) in float flare;

uniform vec2 picture_size;

out vec2 from_head;
flat out vec2 grain_heading;
flat out vec2 grain_length_and_radius;
flat out vec3 grain_colour;
flat out float grain_flare;

void main() {
  vec2 tail = -heading * length_and_radius.x;
  float margin = length_and_radius.y + flare * length_and_radius.x + 1.0;
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  from_head = mix(min(tail, 0.0) - margin, max(tail, 0.0) + margin, corner);
  grain_heading = heading;
  grain_length_and_radius = length_and_radius;
  grain_colour = colour;
  grain_flare = flare;
  gl_Position = vec4(((head + from_head) / picture_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
