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

// From what sprite.vert gives sprite.frag.
#define THIS_SPRITE Sprite(sprite_paint.rgb, sprite_paint.a, sprite_sun_and_radius.xyz, sprite_sun_and_radius.w, sprite_head_and_heading.xy, sprite_head_and_heading.zw, sprite_form_and_stretch.xy, sprite_form_and_stretch.z, sprite_shape)
