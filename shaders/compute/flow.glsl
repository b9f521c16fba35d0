// A coarse VectorField, as its `interpolate` reads it.
READ(vec2, flow);

uniform ivec2 flow_grid;

vec2 flow_at(vec2 position) {
  vec2 at = clamp(position / box * vec2(flow_grid) - 0.5, vec2(0.0), vec2(flow_grid - 1));
  vec2 sum = vec2(0.0);
  for (int tap = 0; tap < 4; ++tap) sum += corner_weight(tap, fract(at)) * flow[index_of(ivec2(at) + 1 + corner_offset(tap), flow_grid + 2)];
  return sum;
}
