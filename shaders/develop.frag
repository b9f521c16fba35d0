// Puts the sprites' light over the backdrop, or the backdrop through them, and develops it. Their
// alpha is what they let through, which half floats hold more finely than what they hide.
in vec2 place;

uniform sampler2D sprites;
uniform sampler2D backdrop;
uniform vec2 backdrop_origin;
uniform vec2 backdrop_extent;
uniform Material material;
uniform bool absorbing;

out vec4 pixel;

void main() {
  vec2 whole = floor(place);
  vec4 front = texelFetch(sprites, ivec2(whole.x, picture_size.y - 1.0 - whole.y), 0);
  vec4 cell = texture(backdrop, (whole + 0.5 - backdrop_origin) / backdrop_extent);
  vec3 behind = cell.rgb * (1.0 + cell.a * shade_wall(material, whole.x + 0.5, whole.y + 0.5));
  vec3 light = absorbing ? behind * front.rgb : front.rgb + behind * front.a;
  compress(light.r, light.g, light.b);
  develop(light.r, light.g, light.b, dither_at(whole.x, whole.y));
  pixel = vec4(light, 1.0);
}
