// One triangle that covers the viewport.
out vec2 place;

void main() {
  vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  place = vec2(corner.x, 1.0 - corner.y) * picture_size;
  gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
