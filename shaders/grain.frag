// draw/rasteriser.cpp shades a pixel in the same way, and a test holds the two together.
in vec2 from_head;
flat in vec2 grain_heading;
flat in vec2 grain_length_and_radius;
flat in vec3 grain_colour;
flat in float grain_flare;

uniform float negative;
uniform float light_level;
uniform vec2 light_slope;
uniform float light_falloff;

out vec4 pixel;

void main() {
  float radius = grain_length_and_radius.y;
  float behind = clamp(-dot(from_head, grain_heading), 0.0, grain_length_and_radius.x);
  vec2 from_axis = from_head + grain_heading * behind;
  float coverage = clamp(radius + grain_flare * behind + 0.5 - length(from_axis), 0.0, 1.0);
  vec2 on_grain = from_axis / (radius + grain_flare * grain_length_and_radius.x + 0.5);
  float light = light_level + dot(light_slope, on_grain) - light_falloff * dot(on_grain, on_grain);
  pixel = vec4(abs(negative - clamp(grain_colour * coverage * light, 0.0, 1.0)), 1.0);
}
