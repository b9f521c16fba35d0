// Every shader that draws begins with this, sprite.glsl and shading.glsl.
#define CONST const
#define SHARED
#define REF(Type) Type
#define SHADING
#define Real float
#define reciprocal(value) (1.0F / (value))
#define OUT(name) out float name
#define INOUT(name) inout float name

uniform vec2 picture_size;

// A number in [0, 1) that looks random, from a whole one.
float chance(float whole) {
  uint bits = uint(int(whole)) * 0x9E3779B1u;
  return float((bits ^ bits >> 15u) * 0x85EBCA6Bu >> 8u) / 16777216.0;
}

// From what sprite.vert gives sprite.frag.
#define THIS_SPRITE Sprite(sprite_paint.rgb, sprite_paint.a, sprite_sun_and_radius.xyz, sprite_sun_and_radius.w, sprite_head_and_heading.xy, sprite_head_and_heading.zw, sprite_form_and_stretch.xy, sprite_form_and_stretch.z, sprite_shape)
