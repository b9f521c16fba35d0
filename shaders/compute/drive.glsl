// The wind and the boundary's push, with the border of a VectorField.
READ(vec2, drive);

vec2 drive_at(vec2 position) {
  vec2 at = clamp(position / box, 0.0, 1.0) * vec2(grid) + 0.5;
  int first = int(at.y) * (grid.x + 2) + int(at.x);
  vec2 fraction = fract(at);
  return mix(mix(drive[first], drive[first + 1], fraction.x),
             mix(drive[first + grid.x + 2], drive[first + grid.x + 3], fraction.x), fraction.y);
}
